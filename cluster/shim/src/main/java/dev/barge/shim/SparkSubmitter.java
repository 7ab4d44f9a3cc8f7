package dev.barge.shim;

import java.io.File;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The Spark driver. It uses only calls that are the same in every Scala version. */
final class SparkSubmitter extends Submitter {
  /** How long workers get to leave, with their last counters. */
  private static final long LEAVE_SECONDS = 5;

  private final CompletableFuture<String> diagnostics = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CountDownLatch startEnded = new CountDownLatch(1);
  private volatile @Nullable JavaSparkContext context;
  private volatile @Nullable SparkOnYarn yarn;
  private volatile @Nullable String siteCopies;

  @Override
  String run(ApplicationSpec spec) throws Exception {
    siteCopies = spec.siteCopies;
    SparkConf conf = SparkSettings.of(spec);
    String master = conf.get("spark.master", "local");
    if (master.matches("local(\\[.*)?")) {
      return "Spark's master is "
          + master
          + ", which is no cluster. Name one, as in"
          + " --engine-conf spark.master=yarn.";
    }
    File archive = new File(spec.archive);
    JavaSparkContext spark;
    try {
      if (SparkSettings.isYarn(conf)) {
        SparkOnYarn onYarn = new SparkOnYarn(conf, spec);
        onYarn.stage(archive, conf);
        yarn = onYarn;
      }
      if (isStopping()) {
        return "";
      }
      SparkSettings.openEventLog(conf, spec);
      spark = new JavaSparkContext(conf);
      context = spark;
    } finally {
      startEnded.countDown();
    }
    Option<String> page = spark.sc().uiWebUrl();
    submitted(spark.sc().applicationId(), page.isDefined() ? page.get() : null);
    if (yarn == null) {
      spark.addFile(archive.getPath());
    }
    spark.sc().addSparkListener(new Failures());
    SparkWorker worker =
        new SparkWorker(spark.sc(), spec.command, yarn == null ? archive.getName() : null);
    inBackground("workers", () -> runWorkers(spark, spec, worker));
    return diagnostics.get();
  }

  private void runWorkers(JavaSparkContext spark, ApplicationSpec spec, SparkWorker worker) {
    try {
      spark.setCallSite("Barge workers");
      spark
          .parallelize(Collections.nCopies(spec.workers, spec.ticket), spec.workers)
          .foreach(worker);
      diagnostics.complete("");
    } catch (Exception | LinkageError e) {
      diagnostics.complete(Diagnostics.of(e).replace("\nDriver stacktrace:", ""));
    } finally {
      ended.countDown();
    }
  }

  @Override
  void finish() throws Exception {
    if (context != null) {
      ended.await(LEAVE_SECONDS, TimeUnit.SECONDS);
    }
    kill();
  }

  @Override
  void kill() throws Exception {
    SparkOnYarn onYarn = yarn;
    while (onYarn != null && !startEnded.await(200, TimeUnit.MILLISECONDS)) {
      onYarn.killByTag();
    }
    JavaSparkContext spark = context;
    if (spark != null) {
      spark.stop();
    }
    String copies = siteCopies;
    if (copies != null) {
      FileUtil.fullyDelete(new File(copies));
    }
  }

  private static final class Failures extends SparkListener {
    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
      if (end.reason() instanceof TaskFailedReason) {
        taskFailed(((TaskFailedReason) end.reason()).toErrorString());
      }
    }
  }
}
