package dev.barge.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * Counts the requests of a snapshot run after 100 changes, in a tree of 10,000 files and in one of
 * 100,000. Files that never change are empty, and the bucket is in memory, so that filling both
 * takes little time. Neither makes a difference to the counts.
 */
final class SnapshotRuns {
  static final String ID = "snapshot";

  private static final int FILES = 100_000;
  private static final int GROWTH = 10;
  private static final int CHANGES = 100;
  private static final int FILES_A_DIRECTORY = 100;
  private static final double MOST_GROWTH = 1.2;
  private static final int MOST_A_CHANGE = 15;
  private static final String BUCKET = "bench";
  private static final Path ROOT = new Path("/source");
  private static final Pattern SOURCE_REQUESTS = Pattern.compile("\"sourceRequests\" ?: ?(\\d+)");

  private final Barge barge;
  private final Meter meter;
  private final Report report;
  private final HdfsCluster hdfs;
  private final DistributedFileSystem files;
  private final FakeS3 bucket;
  private final int changes;

  /** What the source holds. */
  private final Map<String, String> model = new ConcurrentSkipListMap<>();

  private int loaded;
  private int rounds;

  private SnapshotRuns(
      Barge barge, Meter meter, Report report, HdfsCluster hdfs, FakeS3 bucket, int changes) {
    this.barge = barge;
    this.meter = meter;
    this.report = report;
    this.hdfs = hdfs;
    this.files = hdfs.fileSystem();
    this.bucket = bucket;
    this.changes = changes;
  }

  static void run(Barge barge, Meter meter, Conditions conditions, Report report)
      throws IOException, InterruptedException {
    try (HdfsCluster hdfs = HdfsCluster.start(meter.work().resolve("snapshot-hdfs"), Map.of());
        FakeS3 bucket = FakeS3.start()) {
      bucket.createBucket(BUCKET);
      hdfs.fileSystem().mkdirs(ROOT);
      hdfs.fileSystem().allowSnapshot(ROOT);
      int few = (int) conditions.shrunk(FILES / GROWTH);
      new SnapshotRuns(barge, meter, report, hdfs, bucket, Math.min(CHANGES, few))
          .compare(few, conditions.runs());
    }
  }

  private void compare(int few, int runs) throws IOException, InterruptedException {
    Outcome small = measure(few, runs);
    Outcome large = measure(few * GROWTH, runs);
    String work = title();
    change();
    report.addCost(work + ", with no snapshot", Barge.NAME, loaded, List.of(mirror("plain")));
    String growth = "at most " + MOST_GROWTH + "x the requests in a tree " + GROWTH + "x smaller";
    String each = "at most " + MOST_A_CHANGE + " requests a change, listings included";
    if (small instanceof Cost before && large instanceof Cost after) {
      double times = after.requests() / before.requests();
      report.addGoal(work, growth, times, times <= MOST_GROWTH);
      report.addGoal(
          work, each, after.requests() / changes, after.requests() <= MOST_A_CHANGE * changes);
    } else {
      report.addGoal(work, growth, "", Report.Verdict.NOT_MEASURED);
    }
  }

  private String title() {
    return String.format(
        Locale.ROOT, "%d changes among %,d files, HDFS to a fake S3", changes, loaded);
  }

  private Outcome measure(int count, int runs) throws IOException, InterruptedException {
    System.err.println("Loading " + count + " files for " + ID);
    IntStream.range(loaded, count).parallel().forEach(index -> put(name(index), ""));
    loaded = count;
    List<Outcome> outcomes = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      // A rename of an empty file would be no test of anything.
      for (int i = 0; i < changes; i++) {
        put(chosen(i), "file " + i + " before round " + rounds);
      }
      Outcome filled = mirror("fill-" + run, "--snapshot");
      change();
      outcomes.add(filled instanceof Cost ? mirror("" + run, "--snapshot") : filled);
    }
    report.addCost(title(), Barge.NAME, count, outcomes);
    return Outcome.of(outcomes);
  }

  private static String name(int index) {
    int directory = index / FILES_A_DIRECTORY;
    return String.format(
        Locale.ROOT, "day=%03d/hour=%02d/part-%06d", directory / 24, directory % 24, index);
  }

  /** Spread over the whole tree. */
  private String chosen(int change) {
    return name((int) ((long) change * loaded / changes));
  }

  /** Appends, creates, renames and deletes, in equal numbers. */
  private void change() throws IOException {
    rounds++;
    for (int i = 0; i < changes; i++) {
      String name = chosen(i);
      String other = name + "." + rounds;
      if (i % 4 == 1 || !model.containsKey(name)) {
        put(other, "new in round " + rounds);
      } else if (i % 4 == 0) {
        try (OutputStream out = files.append(new Path(ROOT, name))) {
          out.write('+');
        }
        model.merge(name, "+", String::concat);
      } else if (i % 4 == 2) {
        files.rename(new Path(ROOT, name), new Path(ROOT, other));
        model.put(other, Objects.requireNonNull(model.remove(name)));
      } else {
        files.delete(new Path(ROOT, name), false);
        model.remove(name);
      }
    }
  }

  private void put(String name, String text) {
    try (OutputStream out = files.create(new Path(ROOT, name))) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    model.put(name, text);
  }

  /** The bucket counts its own requests, and Barge its calls to the NameNode. */
  private Outcome mirror(String label, String... options) throws IOException, InterruptedException {
    String run = ID + "-" + loaded + "-" + label;
    Command command =
        barge
            .mirror(
                hdfs.uri() + ROOT.toString(), "s3://" + BUCKET, List.of(options), meter.scratch(ID))
            .with(
                Map.of(
                    "AWS_ENDPOINT_URL", bucket.endpoint().toString(),
                    "AWS_ACCESS_KEY_ID", FakeS3.KEY.id(),
                    "AWS_SECRET_ACCESS_KEY", FakeS3.KEY.secret(),
                    "AWS_REGION", FakeS3.REGION));
    Outcome outcome = meter.run(run, command, bucket.requests()::count, this::differences);
    bucket.requests().clear();
    if (outcome instanceof Cost cost) {
      long calls = meter.logged(run, SOURCE_REQUESTS).get(0);
      return new Cost(
          cost.wallSeconds(), cost.cpuSeconds(), cost.peakMib(), cost.requests() + calls);
    }
    return outcome;
  }

  private List<String> differences() {
    List<String> faults = new ArrayList<>();
    model.forEach(
        (name, text) -> {
          if (!bucket.exists(BUCKET, name) || !bucket.text(BUCKET, name).equals(text)) {
            faults.add(name + " is missing or has other content");
          }
        });
    bucket.keys(BUCKET).stream()
        .filter(key -> !model.containsKey(key) && !key.endsWith("/"))
        .forEach(key -> faults.add(key + " should not be there"));
    return faults;
  }
}
