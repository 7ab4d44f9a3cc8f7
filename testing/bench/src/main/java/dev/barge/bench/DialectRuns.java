package dev.barge.bench;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.Dataset;
import dev.barge.bench.data.HdfsSite;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Barge;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.TlsFront;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * Times each dialect beside {@code barge cp}, with as many files in flight. The copy is from HDFS
 * to the fake of COS, which is the one target that all of them can write.
 */
final class DialectRuns {
  static final String ID = "dialects";

  private static final String BUCKET = "bench-1250000000";
  private static final String IN_FLIGHT = "32";
  private static final String NATIVE_LIMIT = "-Dbarge.concurrency.max=" + IN_FLIGHT;
  private static final double MOST_TIMES = 1.1;

  /** One run each would be too noisy for a goal of a tenth. */
  private static final int LEAST_ROUNDS = 3;

  private final Barge barge;
  private final Meter meter;
  private final FakeS3 cloud;
  private final Tree source;
  private final Path site;

  private DialectRuns(Barge barge, Meter meter, FakeS3 cloud, Tree source) throws IOException {
    this.barge = barge;
    this.meter = meter;
    this.cloud = cloud;
    this.source = source;
    this.site = meter.scratch(ID);
  }

  static void run(Barge barge, Meter meter, Conditions conditions, Report report)
      throws IOException, InterruptedException {
    try (HdfsCluster hdfs = HdfsCluster.start(meter.work().resolve("dialect-hdfs"), Map.of());
        FakeS3 cloud = FakeS3.start(new CosDialect());
        TlsFront tls = TlsFront.start(meter.scratch("dialect-tls"), cloud.port())) {
      cloud.createBucket(BUCKET);
      Tree source = new Tree(new HdfsSite(hdfs), "source", conditions.files(Dataset.SMALL));
      System.err.println("Loading " + source.files().size() + " files for " + ID);
      source.load();
      DialectRuns runs = new DialectRuns(barge, meter, cloud, source);
      runs.configure(hdfs, tls);
      runs.compare(
          conditions.shrink() > 1 ? conditions.runs() : Math.max(LEAST_ROUNDS, conditions.runs()),
          report);
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot set up TLS: " + e, e);
    }
  }

  private void configure(HdfsCluster hdfs, TlsFront tls) throws IOException {
    Configuration core = new Configuration(false);
    core.set("fs.defaultFS", hdfs.uri().toString());
    core.set("fs.cosn.bucket.endpoint_suffix", tls.endpoint().toString());
    core.set("fs.cosn.metadata.endpoint", tls.endpoint().toString());
    core.set("fs.cosn.userinfo.secretId", FakeS3.KEY.id());
    core.set("fs.cosn.userinfo.secretKey", FakeS3.KEY.secret());
    core.set("fs.cosn.ca.bundle", tls.pemFile().toString());
    try (OutputStream out = Files.newOutputStream(site.resolve("core-site.xml"))) {
      core.writeXml(out);
    }
    Files.write(
        site.resolve("cos_info.conf"),
        List.of(
            "ak=" + FakeS3.KEY.id(),
            "sk=" + FakeS3.KEY.secret(),
            "bucket=" + BUCKET,
            "endpoint_suffix=" + tls.endpoint()));
  }

  /** The native one comes first. */
  private List<List<String>> commands() {
    String from = source.uri().toString();
    String to = "cosn://" + BUCKET + "/out";
    return List.of(
        List.of("cp", NATIVE_LIMIT, from, to),
        List.of("distcp", "-m", IN_FLIGHT, "/source", to),
        List.of("s3-dist-cp", NATIVE_LIMIT, "--src", "/source", "--dest", to),
        List.of("jindo-distcp", "--parallelism", IN_FLIGHT, "--src", "/source", "--dest", to),
        List.of(
            "hdfs-to-cos",
            "--max_task_num=" + IN_FLIGHT,
            "--hdfs_path=/source",
            "--cos_path=/out",
            "--cos_info_file=" + site.resolve("cos_info.conf"),
            "--hdfs_conf_file=" + site.resolve("core-site.xml")),
        List.of("odcp", "--num-executors=1", "--executor-cores=" + IN_FLIGHT, "/source", to));
  }

  private void compare(int rounds, Report report) throws IOException, InterruptedException {
    List<List<String>> order = new ArrayList<>(commands());
    Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();
    // Untimed, so that no command meets cold servers.
    take(order.get(0), 0);
    for (int round = 1; round <= rounds; round++) {
      for (List<String> command : order) {
        outcomes
            .computeIfAbsent(command.get(0), name -> new ArrayList<>())
            .add(take(command, round));
      }
      Collections.rotate(order, -2);
    }
    int files = source.files().size();
    String work =
        String.format(
            Locale.ROOT, "%,d small files, HDFS to a fake COS, %s at once", files, IN_FLIGHT);
    Outcome baseline = Outcome.of(Objects.requireNonNull(outcomes.get("cp")));
    outcomes.forEach((name, runs) -> report.addCost(work, "barge " + name, files, runs));
    outcomes.remove("cp");
    outcomes.forEach(
        (name, runs) -> {
          String goal = name + " at most " + MOST_TIMES + "x the time of cp";
          if (baseline instanceof Cost plain && Outcome.of(runs) instanceof Cost cost) {
            double times = cost.wallSeconds() / plain.wallSeconds();
            report.addGoal(work, goal, times, times <= MOST_TIMES);
          } else {
            report.addGoal(work, goal, "", Report.Verdict.NOT_MEASURED);
          }
        });
  }

  private Outcome take(List<String> words, int round) throws IOException, InterruptedException {
    String run = ID + "-" + words.get(0) + "-" + round;
    Outcome outcome =
        meter.run(
            run,
            barge
                .any(words, meter.scratch(run))
                .with(Map.of("HADOOP_CONF_DIR", site.toString()))
                .under("env", "-C", site.toString()),
            cloud.requests()::count,
            this::differences);
    cloud.keys(BUCKET).forEach(key -> cloud.delete(BUCKET, key));
    cloud.requests().clear();
    return outcome;
  }

  private List<String> differences() throws IOException {
    List<String> faults = new ArrayList<>();
    Set<String> keys = new HashSet<>(cloud.keys(BUCKET));
    for (DataFile file : source.files()) {
      String key = "out/" + file.name();
      try (InputStream expected = file.open()) {
        if (!keys.remove(key)
            || !Arrays.equals(cloud.bytes(BUCKET, key), expected.readAllBytes())) {
          faults.add(key + " is missing or has other content");
        }
      }
    }
    keys.stream()
        .filter(key -> !key.endsWith("/"))
        .forEach(key -> faults.add(key + " should not be there"));
    return faults;
  }
}
