package dev.barge.cli.console;

/** The exit codes that scripts rely on. */
public final class ExitCode {
  /** Everything was done and verified. */
  public static final int DONE = 0;

  /** Some files failed. */
  public static final int FAILED = 1;

  /** Nothing was written. */
  public static final int REFUSED = 2;

  public static final int INTERRUPTED = 130;

  /** As a shell reports a command that SIGPIPE has ended. */
  public static final int BROKEN_PIPE = 141;

  private ExitCode() {}
}
