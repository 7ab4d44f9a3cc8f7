package dev.barge.shim;

import java.io.File;
import java.io.IOException;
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

  private final CompletableFuture<String> diagnosis = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CountDownLatch startEnded = new CountDownLatch(1);
  private volatile @Nullable JavaSparkContext context;
  private volatile @Nullable SparkOnYarn yarn;
  private volatile @Nullable String siteCopies;

  static void serve() throws IOException, ClassNotFoundException {
    new SparkSubmitter().obey();
  }

  @Override
  String run(Order order) throws Exception {
    siteCopies = order.siteCopies;
    SparkConf conf = SparkSettings.of(order);
    String master = conf.get("spark.master", "local");
    if (master.matches("local(\\[.*)?")) {
      return "Spark's master is "
          + master
          + ", which is no cluster. Name one, as in"
          + " --engine-conf spark.master=yarn.";
    }
    File archive = new File(order.archive);
    JavaSparkContext spark;
    try {
      if (SparkSettings.isYarn(conf)) {
        SparkOnYarn onYarn = new SparkOnYarn(conf, order);
        onYarn.stage(archive, conf);
        yarn = onYarn;
      }
      if (isStopping()) {
        return "";
      }
      SparkSettings.openEventLog(conf, order);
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
        new SparkWorker(spark.sc(), order.command, yarn == null ? archive.getName() : null);
    inBackground("workers", () -> runWorkers(spark, order, worker));
    return diagnosis.get();
  }

  private void runWorkers(JavaSparkContext spark, Order order, SparkWorker worker) {
    try {
      spark.setCallSite("Barge workers");
      spark
          .parallelize(Collections.nCopies(order.workers, order.ticket), order.workers)
          .foreach(worker);
      diagnosis.complete("");
    } catch (Exception | LinkageError e) {
      diagnosis.complete(Diagnosis.of(e).replace("\nDriver stacktrace:", ""));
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
