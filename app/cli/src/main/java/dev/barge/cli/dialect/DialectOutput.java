package dev.barge.cli.dialect;

import dev.barge.cli.console.ExitCode;
import dev.barge.core.Listener;
import dev.barge.store.StoreException;

/** Gives scripts the output, files and exit codes that they know. */
interface DialectOutput extends Listener, AutoCloseable {
  /** Comes before the first job, and not with {@code --explain}. */
  default void begin() throws StoreException {}

  /** Whether a job that had problems is followed by the next. */
  default boolean goesOnAfterProblems() {
    return false;
  }

  /** Comes after the last job, unless one was refused or interrupted. Returns the exit code. */
  default int end(boolean succeeded) throws StoreException {
    return succeeded ? ExitCode.DONE : ExitCode.FAILED;
  }

  /** The exit code for a job that was refused. */
  default int exitCode(StoreException refusal) {
    return ExitCode.REFUSED;
  }

  @Override
  default void close() {}
}
