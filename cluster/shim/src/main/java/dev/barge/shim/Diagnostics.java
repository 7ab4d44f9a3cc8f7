package dev.barge.shim;

import java.util.StringJoiner;

/** Turns the frameworks' failures into words for the user. */
final class Diagnostics {
  private static final String CLASS_NAMES =
      "^(?:Error: )?(?:(?:[a-z]\\w*\\.)+[A-Z][\\w$]*(?:\\([\\w.$]+\\))?: )+";

  private Diagnostics() {}

  static String of(Throwable error) {
    String message = error.getMessage();
    return message == null || error instanceof Error ? error.toString() : withoutTrace(message);
  }

  /** The frameworks report a task's failure as a stack trace. */
  static String withoutTrace(String report) {
    StringJoiner kept = new StringJoiner("\n");
    for (String line : report.split("\n", -1)) {
      if (!line.matches("\\s*|\\s+(at |\\.\\.\\. \\d+ more).*")) {
        kept.add(line.replaceFirst(CLASS_NAMES, ""));
      }
    }
    return kept.toString();
  }

  /** Whether a task's reported failure is that of a worker that never came to the client. */
  static boolean isStartFailure(String report) {
    return report.contains(WorkerStartException.class.getName());
  }
}
