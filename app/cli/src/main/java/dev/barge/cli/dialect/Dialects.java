package dev.barge.cli.dialect;

import dev.barge.store.StoreException;
import java.util.List;

/** Runs a command line of one of the tools that Barge replaces. */
public final class Dialects {
  /** The commands that {@link #run} takes. A constant, so that reading it loads no class here. */
  public static final String NAMES =
      "distcp s3-dist-cp jindo-distcp hdfs-to-cos odcp transfer-rates";

  private Dialects() {}

  /** Returns the exit code. */
  public static int run(String name, List<String> arguments, CommandContext context)
      throws StoreException {
    if (name.equals("transfer-rates")) {
      return TransferRates.run(arguments, context);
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
        syntax.help().forEach(context::print);
        return DialectOutput.DONE;
      }
      if (!words.has("explain")) {
        context.openLog(name, words.value("log-file"), words.value("log-level"));
      }
      try (Invocation call = new Invocation(words, context)) {
        return run(dialect.translate(call), call);
      }
    } catch (ExitCodeException e) {
      return report(e.reason, e.exitCode, context);
    } catch (StoreException e) {
      return report(e, dialect.exitCode(e), context);
    }
  }

  private static int run(Translation translation, Invocation call) {
    CommandContext context = call.context();
    boolean anyRan = false;
    try (DialectOutput output = translation.output()) {
      for (NativeCommand command : translation.commands()) {
        context.hideSecretsIn(command.words());
      }
      if (call.words().has("explain")) {
        for (NativeCommand command : translation.commands()) {
          context.print(command.forShell(call.addedVariables(), context::withoutSecrets));
        }
        return DialectOutput.DONE;
      }
      output.begin();
      boolean succeeded = true;
      for (NativeCommand command : translation.commands()) {
        if (succeeded || output.goesOnAfterProblems()) {
          int exit = context.run(command.words(), call.environment(), output);
          if (exit == DialectOutput.INTERRUPTED) {
            return exit;
          }
          succeeded &= exit == DialectOutput.DONE;
          anyRan = true;
        }
      }
      return end(output, succeeded, context);
    } catch (StoreException e) {
      // A refusal's code says that nothing was written.
      return report(e, anyRan ? DialectOutput.FAILED : translation.output().exitCode(e), context);
    }
  }

  private static int end(DialectOutput output, boolean succeeded, CommandContext context) {
    try {
      return output.end(succeeded);
    } catch (StoreException e) {
      return report(e, DialectOutput.FAILED, context);
    }
  }

  private static int report(StoreException failure, int exitCode, CommandContext context) {
    if (failure.kind() == StoreException.Kind.CANCELLED) {
      return DialectOutput.INTERRUPTED;
    }
    context.error(failure);
    return exitCode;
  }
}
