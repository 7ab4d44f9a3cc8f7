package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.VoidFunction;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * The Spark task: it runs a worker. The ticket is its partition's one element, which Spark sends
 * with the task and stores nowhere. This function itself is broadcast, so it holds no secret.
 */
final class SparkWorker implements VoidFunction<String> {
  private static final long serialVersionUID = 1;

  private static final long RETRY_PAUSE_MILLIS = 10_000;

  private final int attempts;
  private final List<String> command;
  private final @Nullable String packed;
  private final Map<String, LongAccumulator> counters = new HashMap<>();

  /** The archive is Spark's file of the name {@code packed}, or else YARN has unpacked it. */
  SparkWorker(SparkContext spark, List<String> command, @Nullable String packed) {
    this.command = new ArrayList<>(command);
    this.packed = packed;
    this.attempts = spark.getConf().getInt("spark.task.maxFailures", 4);
    for (String name :
        new String[] {
          WorkerProcess.FILES_COPIED, WorkerProcess.BYTES_COPIED, WorkerProcess.BYTES_CHECKED
        }) {
      counters.put(name, spark.longAccumulator(name));
    }
  }

  @Override
  public void call(String ticket) throws IOException, InterruptedException {
    int attempt = TaskContext.get().attemptNumber();
    try {
      runFromArchive(ticket);
    } catch (WorkerStartException e) {
      if (attempt == 0) {
        throw e;
      }
      // This executor is always free, and would use up the tasks of those that are still starting.
      Thread.sleep(RETRY_PAUSE_MILLIS);
      // A task's last failure would end all the others too.
      if (attempt + 1 < attempts) {
        throw e;
      }
    }
  }

  private void runFromArchive(String ticket) throws IOException, InterruptedException {
    if (packed == null) {
      run(new File(StagedArchive.LINK), ticket);
      return;
    }
    // In the executor's own directory, since /tmp often forbids running programs.
    File archive =
        Files.createTempDirectory(new File(SparkFiles.getRootDirectory()).toPath(), "barge-")
            .toFile();
    Thread cleaner = new Thread(() -> FileUtil.fullyDelete(archive));
    Runtime.getRuntime().addShutdownHook(cleaner);
    try {
      unpack(SparkFiles.get(packed), archive);
      run(archive, ticket);
    } finally {
      FileUtil.fullyDelete(archive);
    }
  }

  /** Unlike Java's ways to unpack, tar keeps the times by which the class-data archive is valid. */
  private static void unpack(String tar, File into) throws IOException {
    ProcessBuilder command = new ProcessBuilder("tar", "-xf", new File(tar).getAbsolutePath());
    OutputTail output = new OutputTail();
    if (!Processes.run(command.directory(into), output::add)) {
      throw new IOException("Cannot unpack the worker's archive into " + into + "." + output);
    }
  }

  private void run(File archive, String ticket) throws IOException, InterruptedException {
    TaskContext task = TaskContext.get();
    new WorkerProcess(command, archive, SparkEnv.get().blockManager().blockManagerId().host())
        .run(
            ticket,
            new WorkerProcess.Task() {
              @Override
              public void count(String counter, long increase) {
                LongAccumulator accumulator = counters.get(counter);
                if (accumulator != null) {
                  accumulator.add(increase);
                  show(task, counter, increase);
                }
              }

              @Override
              public boolean heartbeat() {
                return !task.isInterrupted();
              }
            });
  }

  /** Fills the Input and Output columns of Spark's pages. */
  private static void show(TaskContext task, String counter, long increase) {
    try {
      TaskMetrics metrics = task.taskMetrics();
      if (counter.equals(WorkerProcess.FILES_COPIED)) {
        metrics
            .outputMetrics()
            .setRecordsWritten(metrics.outputMetrics().recordsWritten() + increase);
        return;
      }
      metrics.inputMetrics().incBytesRead(increase);
      if (counter.equals(WorkerProcess.BYTES_COPIED)) {
        metrics.outputMetrics().setBytesWritten(metrics.outputMetrics().bytesWritten() + increase);
      }
    } catch (LinkageError e) {
      // Spark does not promise these methods, and the accumulators tell the same.
    }
  }
}
