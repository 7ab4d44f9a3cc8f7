package dev.barge.acceptance.engines;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real cluster on which an engine runs, as its operator sees it. */
interface Framework {
  String engine();

  /** That of a user on one of its gateway machines. */
  Map<String, String> environment();

  /** Its own command for running Barge's jar, up to the first of Barge's arguments. */
  List<String> ownCommand();

  /** Containers or executors are descendants of these. */
  List<ProcessHandle> servers();

  /** Whether the application has ended, and what was staged for it alone is gone. */
  boolean isOver(String application) throws IOException;

  /** Fails unless it ended as a success. */
  void assertSucceeded(String application) throws Exception;

  /** As the framework's history has it. */
  long counter(String application, String name) throws Exception;

  /** Trees that hold all it has staged and logged so far. Those not on local disk go in spare. */
  List<Path> traces(Path spare) throws IOException;
}
