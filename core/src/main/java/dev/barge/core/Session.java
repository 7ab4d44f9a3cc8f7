package dev.barge.core;

import dev.barge.core.names.Scope;
import dev.barge.core.pass.Callbacks;
import dev.barge.core.pass.SessionContext;

/**
 * Keeps a job's stores, logins, limits, workers and state open for many passes, each over some of
 * its names.
 *
 * <p>Passes may run at once, on different threads. Those whose names may overlap take turns, and so
 * do all passes of a job that deletes, merges, backs up, preserves attributes or goes by snapshots.
 * The guards on a mirror's deletes count all passes since the last one over all names.
 */
public final class Session implements AutoCloseable {
  private final SessionContext context;

  /** Opens nothing yet. The listener hears of every pass. */
  public Session(Job job, Listener listener) {
    this.context =
        new SessionContext(
            job,
            new Callbacks(
                (description, state, ledger) ->
                    listener.started(new Listener.Start(description, state, ledger)),
                listener::finished,
                listener::timed,
                listener::submitted,
                listener::notice));
  }

  /** A pass that has not begun. */
  public Pass newPass(Scope scope) {
    return new Pass(context.newPass(scope, /* only= */ false));
  }

  /**
   * For a session that has no other, so that its workers and its state are let go as soon as can
   * be.
   */
  Pass onlyPass() {
    return new Pass(context.newPass(Scope.ALL, /* only= */ true));
  }

  /** Cancels the passes that are running. What is open is closed once they have ended. */
  @Override
  public void close() {
    context.close();
  }
}
