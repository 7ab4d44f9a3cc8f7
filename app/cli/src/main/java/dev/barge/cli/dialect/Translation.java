package dev.barge.cli.dialect;

import java.util.List;

/** The native commands that do what was asked, in order, and the way to report on them. */
record Translation(List<NativeCommand> commands, DialectOutput output) {
  Translation(NativeCommand command, DialectOutput output) {
    this(List.of(command), output);
  }
}
