package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.store.Secrets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Secrets secrets = new Secrets();
    Console console =
        new Console(
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("barge.terminal"),
            secrets);
    // Libraries log to System.err, which must not bypass the hiding of secrets.
    System.setErr(console.asStream());
    int exitCode = new Cli(console, System.getenv(), secrets).run(arguments);
    // A signal's own exit code must stand.
    if (exitCode != ExitCode.INTERRUPTED) {
      System.exit(exitCode);
    }
  }
}
