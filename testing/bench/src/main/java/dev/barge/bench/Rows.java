package dev.barge.bench;

import static dev.barge.bench.Row.Side.DISK;
import static dev.barge.bench.Row.Side.HDFS;
import static dev.barge.bench.Row.Side.S3;

import dev.barge.bench.Row.Kind;
import dev.barge.bench.Row.Side;
import dev.barge.bench.data.Dataset;
import dev.barge.bench.tool.AwsCli;
import dev.barge.bench.tool.BareLoop;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.DistCp;
import dev.barge.bench.tool.JavaApi;
import dev.barge.bench.tool.Rclone;
import dev.barge.bench.tool.S5cmd;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The rows that run on HDFS, MinIO, the sink and disk. */
final class Rows {
  private static final Set<String> ALONE = Set.of(Barge.NAME);
  private static final Set<String> WITH_RCLONE = Set.of(Barge.NAME, Rclone.NAME);
  private static final Set<String> WITH_DISTCP = Set.of(Barge.NAME, DistCp.NAME);
  private static final Set<String> WITH_BOTH = Set.of(Barge.NAME, DistCp.NAME, Rclone.NAME);
  private static final Goal AS_FAST_AS_RCLONE = new Goal.Faster(1, Rclone.NAME);

  private static final Goal LITTLE_MEMORY = new Goal.Resident(300);

  static final List<Row> ALL =
      List.of(
          Row.of("small-up", Dataset.SMALL, HDFS, S3, WITH_BOTH)
              .aimingAt(
                  AS_FAST_AS_RCLONE, new Goal.Faster(7, DistCp.NAME), new Goal.RequestsAFile(1.1)),
          Row.of("mixed-up", Dataset.MIXED, HDFS, S3, WITH_BOTH)
              .aimingAt(AS_FAST_AS_RCLONE, new Goal.Faster(7, DistCp.NAME)),
          Row.of("large-up", Dataset.ONE_GIB, HDFS, S3, WITH_BOTH)
              .aimingAt(AS_FAST_AS_RCLONE, new Goal.Faster(6, DistCp.NAME)),
          Row.of("large-down", Dataset.ONE_GIB, S3, HDFS, WITH_BOTH)
              .aimingAt(new Goal.Faster(3, Rclone.NAME)),
          Row.of("small-down", Dataset.SMALL, S3, HDFS, WITH_BOTH)
              .aimingAt(new Goal.Faster(2, DistCp.NAME, Rclone.NAME)),
          Row.of("tiny-up", Dataset.ONE_KIB, HDFS, S3, WITH_BOTH)
              .aimingAt(new Goal.Faster(4, DistCp.NAME)),
          copyJob("many-up", Dataset.MANY_SMALL, HDFS, S3),
          copyJob("huge-up", Dataset.EIGHT_GIB, HDFS, S3),
          copyJob("disk-small-up", Dataset.SMALL, DISK, S3),
          copyJob("disk-small-down", Dataset.SMALL, S3, DISK),
          copyJob("disk-large-up", Dataset.ONE_GIB, DISK, S3),
          copyJob("disk-large-down", Dataset.ONE_GIB, S3, DISK),
          copyJob("disk-many-up", Dataset.MANY_SMALL, DISK, S3),
          copyJob("disk-many-down", Dataset.MANY_SMALL, S3, DISK),
          copyJob("disk-huge-up", Dataset.EIGHT_GIB, DISK, S3),
          copyJob("disk-huge-down", Dataset.EIGHT_GIB, S3, DISK),
          smallOnOneCore("core-many-up", HDFS, S3),
          smallOnOneCore("core-disk-many-up", DISK, S3),
          smallOnOneCore("core-disk-many-down", S3, DISK),
          largeOnOneCore("core-huge-up", HDFS, S3),
          largeOnOneCore("core-huge-down", S3, HDFS),
          largeOnOneCore("core-disk-huge-up", DISK, S3),
          largeOnOneCore("core-disk-huge-down", S3, DISK),
          copyJob("s3-to-s3", Dataset.MIXED, S3, S3),
          copyJob("hdfs-to-hdfs", Dataset.MIXED, HDFS, HDFS),
          copyJob("hdfs-to-disk", Dataset.MIXED, HDFS, DISK),
          copyJob("disk-to-hdfs", Dataset.MIXED, DISK, HDFS),
          copyJob("disk-to-disk", Dataset.MIXED, DISK, DISK),
          copyJob("flat-up", Dataset.FLAT, HDFS, S3),
          copyJob("deep-up", Dataset.DEEP, HDFS, S3),
          copyJob("empty-up", Dataset.EMPTY, HDFS, S3),
          copyJob("near-part-up", Dataset.NEAR_PART_SIZE, HDFS, S3),
          copyJob("direct-small-up", Dataset.SMALL, DISK, S3).over(Link.DIRECT),
          copyJob("direct-large-up", Dataset.ONE_GIB, DISK, S3).over(Link.DIRECT),
          linkBound("far-small-up", Dataset.SMALL, DISK, S3, Link.FAR),
          linkBound("far-small-down", Dataset.SMALL, S3, DISK, Link.FAR),
          linkBound("far-large-up", Dataset.ONE_GIB, DISK, S3, Link.FAR),
          linkBound("far-large-down", Dataset.ONE_GIB, S3, DISK, Link.FAR),
          filling(
              "narrow-up",
              Dataset.MIXED,
              Link.NARROW,
              size -> (double) size.bytes() / Link.NARROW.shape().bytesPerSecond()),
          filling(
              "throttled-up",
              Dataset.SMALL,
              Link.THROTTLING,
              size -> (double) size.files() / Link.REQUESTS_A_SECOND),
          Row.of("api-small", Dataset.SMALL, HDFS, S3, Set.of(Barge.NAME, JavaApi.NAME)),
          Row.of("api-large", Dataset.ONE_GIB, HDFS, S3, Set.of(Barge.NAME, JavaApi.NAME)),
          Row.of("small-rerun", Dataset.SMALL, HDFS, S3, WITH_BOTH)
              .as(Kind.RERUN)
              .aimingAt(new Goal.Requests(25), new Goal.Faster(15, DistCp.NAME)),
          Row.of("many-rerun", Dataset.MANY_TINY, HDFS, S3, WITH_RCLONE)
              .as(Kind.RERUN)
              .aimingAt(AS_FAST_AS_RCLONE),
          Row.of("resume-up", Dataset.TWO_GIB, HDFS, S3, ALONE).as(Kind.RESUME),
          Row.of("resume-down", Dataset.TWO_GIB, S3, HDFS, ALONE).as(Kind.RESUME),
          onYarn("yarn-small", Dataset.SMALL),
          onYarn("yarn-mixed", Dataset.MIXED),
          onYarn("yarn-large", Dataset.ONE_GIB),
          Row.of("yarn-scaling", Dataset.ONE_GIB, HDFS, S3, ALONE).as(Kind.SCALING),
          Row.of("spark-small", Dataset.SMALL, HDFS, S3, ALONE).as(Kind.COPY_ON_SPARK),
          Row.of("spark-large", Dataset.ONE_GIB, HDFS, S3, ALONE).as(Kind.COPY_ON_SPARK));

  private Rows() {}

  private static Row copyJob(String id, Dataset data, Side from, Side to) {
    return withPeers(id, data, from, to)
        .aimingAt(new Goal.Faster(1, peers(from, to)), LITTLE_MEMORY);
  }

  private static Row smallOnOneCore(String id, Side from, Side to) {
    return withPeers(id, Dataset.MANY_SMALL, from, to)
        .with(Rclone.UNCHECKED)
        .over(Link.SINK)
        .aimingAt(
            new Goal.CpuWithin(0.5, peers(from, to)),
            new Goal.CpuWithin(0.5, List.of(Rclone.UNCHECKED)),
            LITTLE_MEMORY);
  }

  private static Row largeOnOneCore(String id, Side from, Side to) {
    return withPeers(id, Dataset.EIGHT_GIB, from, to)
        .with(Rclone.UNCHECKED)
        .with(BareLoop.NAME)
        .over(Link.SINK)
        .aimingAt(
            new Goal.CpuWithin(1, peers(from, to)),
            new Goal.CpuWithin(1, List.of(Rclone.UNCHECKED)),
            new Goal.CpuWithin(1.3, List.of(BareLoop.NAME)),
            LITTLE_MEMORY);
  }

  private static Row linkBound(String id, Dataset data, Side from, Side to, Link link) {
    return withPeers(id, data, from, to).over(link).aimingAt(new Goal.Faster(1, peers(from, to)));
  }

  /** Where any tool can reach the limit, none can be twice as fast as another. */
  private static Row filling(
      String id, Dataset data, Link link, ToDoubleFunction<Size> leastSeconds) {
    return withPeers(id, data, DISK, S3).over(link).aimingAt(new Goal.ShareOfLimit(leastSeconds));
  }

  private static Row onYarn(String id, Dataset data) {
    return Row.of(id, data, HDFS, S3, WITH_DISTCP)
        .as(Kind.COPY_ON_YARN)
        .aimingAt(new Goal.Faster(3, DistCp.NAME));
  }

  private static Row withPeers(String id, Dataset data, Side from, Side to) {
    Set<String> tools = new HashSet<>(peers(from, to));
    tools.add(Barge.NAME);
    return Row.of(id, data, from, to, tools);
  }

  /** s5cmd and the AWS command know no HDFS, and need a bucket on one side. */
  private static List<String> peers(Side from, Side to) {
    return from != HDFS && to != HDFS && (from == S3 || to == S3)
        ? List.of(Rclone.NAME, S5cmd.NAME, AwsCli.NAME)
        : List.of(Rclone.NAME);
  }
}
