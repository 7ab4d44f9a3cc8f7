package dev.barge.cli.dialect;

import dev.barge.cli.console.ArgumentSecrets;
import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.Listener;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;

/** Runs a command line of one of the tools that Barge replaces. */
public final class Dialects {
  /** The commands that {@link #run} takes. A constant, so that reading it loads no class here. */
  public static final String NAMES =
      "distcp s3-dist-cp jindo-distcp hdfs-to-cos odcp transfer-rates";

  private Dialects() {}

  /** Runs a native job. Returns its exit code, or throws if it is refused. */
  public interface JobRunner {
    int run(List<String> words, Map<String, String> environment, Listener listener)
        throws StoreException;
  }

  /** Returns the exit code. */
  public static int run(
      String name,
      List<String> arguments,
      Console console,
      Map<String, String> environment,
      JobRunner jobs)
      throws StoreException {
    if (name.equals("transfer-rates")) {
      return TransferRates.run(arguments, console, environment);
    }
    Dialect dialect =
        switch (name) {
          case "distcp" -> new DistCp();
          case "s3-dist-cp" -> new S3DistCp();
          case "jindo-distcp" -> new JindoDistCp();
          case "hdfs-to-cos" -> new HdfsToCos();
          case "odcp" -> new Odcp();
          default -> throw new IllegalArgumentException(name);
        };
    try {
      Syntax syntax = Invocation.addOptions(dialect.syntax());
      ParsedOptions words = syntax.parse(arguments);
      if (words.has("help")) {
        syntax.help().forEach(console::print);
        return ExitCode.DONE;
      }
      if (!words.has("explain")) {
        console.openLog(name, words.value("log-file"), words.value("log-level"));
      }
      try (Invocation call = new Invocation(words, console, environment)) {
        return run(dialect.translate(call), call, jobs);
      }
    } catch (ExitCodeException e) {
      return report(e.reason, e.exitCode, console);
    } catch (StoreException e) {
      return report(e, dialect.exitCode(e), console);
    }
  }

  private static int run(Dialect.Translation translation, Invocation call, JobRunner jobs) {
    Console console = call.console();
    boolean anyRan = false;
    try (DialectOutput output = translation.output()) {
      for (NativeCommand command : translation.commands()) {
        ArgumentSecrets.remember(command.words(), console.secrets());
      }
      if (call.words().has("explain")) {
        for (NativeCommand command : translation.commands()) {
          console.print(
              NativeCommand.forShell(command.words(), call.addedVariables(), console.secrets()));
        }
        return ExitCode.DONE;
      }
      output.begin();
      boolean succeeded = true;
      for (NativeCommand command : translation.commands()) {
        if (succeeded || output.goesOnAfterProblems()) {
          int exit = jobs.run(command.words(), call.environment(), output);
          if (exit == ExitCode.INTERRUPTED) {
            return exit;
          }
          succeeded &= exit == ExitCode.DONE;
          anyRan = true;
        }
      }
      return end(output, succeeded, console);
    } catch (StoreException e) {
      // A refusal's code says that nothing was written.
      return report(e, anyRan ? ExitCode.FAILED : translation.output().exitCode(e), console);
    }
  }

  private static int end(DialectOutput output, boolean succeeded, Console console) {
    try {
      return output.end(succeeded);
    } catch (StoreException e) {
      return report(e, ExitCode.FAILED, console);
    }
  }

  private static int report(StoreException failure, int exitCode, Console console) {
    if (failure.isCancelled()) {
      return ExitCode.INTERRUPTED;
    }
    console.error(failure);
    return exitCode;
  }
}
