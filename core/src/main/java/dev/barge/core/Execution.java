package dev.barge.core;

import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;

/** One run of a whole {@link Job}: a {@link Session} with one {@link Pass}. */
public final class Execution implements AutoCloseable {
  private final Session session;
  private final Pass pass;

  public Execution(Job job, Listener listener) {
    this.session = new Session(job, listener);
    this.pass = session.onlyPass();
  }

  /**
   * Runs the job on the calling thread and its own workers. Call it once.
   *
   * @throws StoreException if the job is refused, with nothing written or deleted
   */
  public Result run() throws StoreException {
    return pass.run();
  }

  /** The counts so far. Any thread may ask. */
  public Summary summary() {
    return pass.summary();
  }

  /** Makes {@link #run} return soon, from any thread. The job can be resumed. */
  public void cancel() {
    pass.cancel();
  }

  @Override
  public void close() {
    session.close();
  }
}
