package dev.barge.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import java.util.concurrent.FutureTask;

/** Runs a job part of the way. */
public final class StoppedJob {
  private StoppedJob() {}

  /** Cancels it once it has sent more than this, which it must before it ends. */
  public static void runPast(long bytes, Job job) throws Exception {
    try (Execution execution = new Execution(job, new Listener() {})) {
      FutureTask<Result> run = new FutureTask<>(execution::run);
      new Thread(run).start();
      while (execution.summary().bytesSent() <= bytes && !run.isDone()) {
        Thread.sleep(2);
      }
      execution.cancel();
      assertThat(run.get().cancelled()).isTrue();
    }
  }
}
