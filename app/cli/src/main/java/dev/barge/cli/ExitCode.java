package dev.barge.cli;

/** The exit codes that scripts rely on. */
final class ExitCode {
  /** Everything was done and verified. */
  static final int DONE = 0;

  /** Some files failed. */
  static final int FAILED = 1;

  /** Nothing was written. */
  static final int REFUSED = 2;

  static final int INTERRUPTED = 130;

  /** As a shell reports a command that SIGPIPE has ended. */
  static final int BROKEN_PIPE = 141;

  private ExitCode() {}
}
