package dev.barge.core;

import dev.barge.core.names.Scope;
import dev.barge.core.pass.PassContext;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;

/** A {@link Session}'s run over one {@link Scope}. It ends, fails or is cancelled alone. */
public final class Pass {
  private final PassContext context;

  Pass(PassContext context) {
    this.context = context;
  }

  /**
   * Runs it on the calling thread and the session's workers. Call it once.
   *
   * @throws StoreException if it is refused, with nothing written or deleted
   */
  public Result run() throws StoreException {
    StoreException stoppedBy = context.run();
    return new Result(summary(), stoppedBy);
  }

  /** The counts so far. Any thread may ask. */
  public Summary summary() {
    return context.summary();
  }

  /** Makes {@link #run} return soon. A later pass goes on from there. Any thread may call this. */
  public void cancel() {
    context.cancel();
  }
}
