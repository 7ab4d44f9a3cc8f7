package dev.barge.core;

import dev.barge.core.pass.CopyPass;
import dev.barge.core.pass.PassContext;
import dev.barge.core.pass.PipePass;
import dev.barge.core.pass.VerifyPass;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;

/** One run of a {@link Job}. */
public final class Execution implements AutoCloseable {
  private final PassContext context;

  public Execution(Job job, Listener listener) {
    this.context = new PassContext(job, listener);
  }

  /**
   * Runs the job on the calling thread and its own workers. Call it once.
   *
   * @throws StoreException if the job is refused, with nothing written or deleted
   */
  public Result run() throws StoreException {
    if (context.job.kind() == Job.Kind.VERIFY) {
      return new VerifyPass(context).run();
    }
    if (context.job.pipe() instanceof Job.Pipe.Out pipe) {
      return PipePass.run(context, pipe.stream());
    }
    return CopyPass.run(context);
  }

  /** The counts so far. Any thread may ask. */
  public Summary summary() {
    return context.progress.summary();
  }

  /**
   * Makes {@link #run} return soon. The same job then goes on from there. Any thread may call this.
   */
  public void cancel() {
    context.tasks.retrier().cancel();
  }

  @Override
  public void close() {
    context.close();
  }
}
