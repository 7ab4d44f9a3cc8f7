package dev.barge.cli.dialect;

import java.util.List;

/** The native commands that do what was asked, in order, and the way to report on them. */
record Translation(List<NativeCommand> commands, Presenter presenter) {
  Translation(NativeCommand command, Presenter presenter) {
    this(List.of(command), presenter);
  }
}
