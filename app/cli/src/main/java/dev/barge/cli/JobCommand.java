package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.cli.log.LogFile;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.history.JobRecorder;
import dev.barge.history.MetricsServer;
import dev.barge.history.reports.Reports;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs cp, mirror, mv or verify, until it ends or a signal comes. */
record JobCommand(CommonOptions options, Console console, @Nullable Listener dialect) {
  private static final long CLEANUP_SECONDS = 8;

  int run() throws StoreException {
    JobOptions reader = new JobOptions(options, console);
    JobBuilder builder = reader.read();
    String address = options.value("--metrics");
    LogFile log = console.logFile();
    try (Reports reports = options.reports(console);
        MetricsServer metrics = address == null ? null : new MetricsServer(address)) {
      for (Path file : reports.paths()) {
        builder.leaveAlone(file);
      }

      if (log != null) {
        builder.leaveAlone(log.path());
      }
      return run(builder.build(), reports, metrics, reader);
    } catch (StoreException refusal) {
      if (log != null && refusal.subject().equals(log.path().toString())) {
        log.removeIfNew();
      }
      throw refusal;
    }
  }

  private int run(Job job, Reports reports, @Nullable MetricsServer metrics, JobOptions reader)
      throws StoreException {
    CountDownLatch ended = new CountDownLatch(1);
    try (JobRecorder records = new JobRecorder(job, reports, options.secrets(), console::message);
        JobOutput output = new JobOutput(console, job, options.verbose(), options.json());
        Execution execution =
            new Execution(
                job,
                new Listeners(
                    dialect == null
                        ? List.of(output, records)
                        : List.of(output, records, dialect)))) {
      output.follow(execution, metrics == null ? null : metrics.follow(execution::summary));
      records.follow(execution::summary, options.isOn("--record-parts"));
      Thread onSignal = new Thread(() -> cancelAndWait(execution, ended));
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        Result result = execute(execution);
        if (result.stoppedBy() == null) {
          for (String exclude : reader.idleExcludes(job)) {
            output.notice(exclude + " matched no name that was listed, so it spared nothing.");
          }
        }
        boolean complete = records.ended(result) && result.succeeded();
        console.log(
            (result.cancelled() ? "Interrupted" : "Ended")
                + (records.jobId() == null ? "." : ": job " + records.jobId() + "."));
        output.summarise(result, complete, records.jobId());
        return result.cancelled()
            ? ExitCode.INTERRUPTED
            : complete ? ExitCode.DONE : ExitCode.FAILED;
      } finally {
        console.flush();
        ended.countDown();
        forget(onSignal);
      }
    }
  }

  private Result execute(Execution execution) throws StoreException {
    try {
      Result result = execution.run();
      StoreException stoppedBy = result.stoppedBy();
      return stoppedBy == null ? result : new Result(result.summary(), asTyped(stoppedBy));
    } catch (StoreException e) {
      throw asTyped(e);
    }
  }

  /** Advises a dialect's user of the options as they are written there. */
  private StoreException asTyped(StoreException stop) {
    String reason =
        dialect == null
            ? stop.reason()
            : stop.reason().replaceAll("add (--max-delete|--allow-empty-source)", "add --barge=$1");
    return reason.equals(stop.reason())
        ? stop
        : new StoreException(stop.kind(), stop.subject(), reason);
  }

  private static void cancelAndWait(Execution execution, CountDownLatch ended) {
    execution.cancel();
    Threads.tryToBlock(() -> ended.await(CLEANUP_SECONDS, TimeUnit.SECONDS));
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running.
    }
  }
}
