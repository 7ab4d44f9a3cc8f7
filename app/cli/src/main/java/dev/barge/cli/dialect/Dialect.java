package dev.barge.cli.dialect;

import dev.barge.store.StoreException;

/** Another tool's command line. It says what to run, and moves no data itself. */
interface Dialect {
  Syntax syntax();

  /** May look at the stores, and changes nothing. */
  Translation translate(Invocation call) throws StoreException;

  /** The exit code for a command that cannot be translated. */
  default int exitCode(StoreException refusal) {
    return DialectOutput.REFUSED;
  }
}
