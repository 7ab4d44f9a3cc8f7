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
  public static int run(String name, List<String> arguments, Host host) throws StoreException {
    if (name.equals("transfer-rates")) {
      return TransferRates.run(arguments, host);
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
      Words words = syntax.parse(arguments);
      if (words.has("help")) {
        syntax.help().forEach(host::print);
        return Presenter.DONE;
      }
      if (!words.has("explain")) {
        host.openLog(name, words.value("log-file"), words.value("log-level"));
      }
      try (Invocation call = new Invocation(words, host)) {
        return run(dialect.translate(call), call);
      }
    } catch (Refusal e) {
      return report(e.reason, e.exitCode, host);
    } catch (StoreException e) {
      return report(e, dialect.exitCode(e), host);
    }
  }

  private static int run(Translation translation, Invocation call) {
    Host host = call.host();
    boolean anyRan = false;
    try (Presenter presenter = translation.presenter()) {
      for (NativeCommand command : translation.commands()) {
        host.hideSecretsIn(command.words());
      }
      if (call.words().has("explain")) {
        for (NativeCommand command : translation.commands()) {
          host.print(command.forShell(call.addedVariables(), host::withoutSecrets));
        }
        return Presenter.DONE;
      }
      presenter.begin();
      boolean succeeded = true;
      for (NativeCommand command : translation.commands()) {
        if (succeeded || presenter.goesOnAfterProblems()) {
          int exit = host.run(command.words(), call.environment(), presenter);
          if (exit == Presenter.INTERRUPTED) {
            return exit;
          }
          succeeded &= exit == Presenter.DONE;
          anyRan = true;
        }
      }
      return end(presenter, succeeded, host);
    } catch (StoreException e) {
      // A refusal's code says that nothing was written.
      return report(e, anyRan ? Presenter.FAILED : translation.presenter().exitCode(e), host);
    }
  }

  private static int end(Presenter presenter, boolean succeeded, Host host) {
    try {
      return presenter.end(succeeded);
    } catch (StoreException e) {
      return report(e, Presenter.FAILED, host);
    }
  }

  private static int report(StoreException failure, int exitCode, Host host) {
    if (failure.kind() == StoreException.Kind.CANCELLED) {
      return Presenter.INTERRUPTED;
    }
    host.error(failure);
    return exitCode;
  }
}
