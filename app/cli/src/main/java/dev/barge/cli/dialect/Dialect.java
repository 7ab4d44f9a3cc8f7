package dev.barge.cli.dialect;

import dev.barge.cli.console.ExitCode;
import dev.barge.store.StoreException;
import java.util.List;

/** Another tool's command line. It says what to run, and moves no data itself. */
interface Dialect {
  /** The native commands that do what was asked, in order, and the way to report on them. */
  record Translation(List<NativeCommand> commands, DialectOutput output) {
    Translation(NativeCommand command, DialectOutput output) {
      this(List.of(command), output);
    }
  }

  Syntax syntax();

  /** May look at the stores, and changes nothing. */
  Translation translate(Invocation call) throws StoreException;

  /** The exit code for a command that cannot be translated. */
  default int exitCode(StoreException refusal) {
    return ExitCode.REFUSED;
  }
}
