package dev.barge.cli;

import dev.barge.cli.console.ArgumentSecrets;
import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.cli.log.Logging;
import dev.barge.store.ResourceBudget;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses a command line and runs it. */
public record Cli(Console console, Map<String, String> environment, Secrets secrets) {
  /** Returns the exit code. */
  public int run(String... arguments) {
    return console.end(dispatch(arguments));
  }

  private int dispatch(String[] arguments) {
    ArgumentSecrets.remember(List.of(arguments), secrets);
    try {
      ResourceBudget.require();
      if (arguments.length > 0 && Commands.DIALECTS.contains(arguments[0])) {
        return new DialectCommand(console).run(List.of(arguments), environment);
      }
      ParseResult top = Commands.parser(arguments).parseArgs(arguments);
      ParseResult command = top.subcommand();
      if (top.hasMatchedOption("--version")) {
        console.print(Console.version());
        return ExitCode.DONE;
      }
      if (command == null || command.isUsageHelpRequested()) {
        return usage(command == null ? top : command);
      }
      CommonOptions options = new CommonOptions(command, environment, secrets);
      console.showTraces(options.verbose());
      Logging.configure(options.verbose());
      options.openLog(console);
      return switch (options.command()) {
        case "ls" -> new ListCommand(options, console).run();
        case "doctor" -> new DoctorCommand(options, console).run();
        case "worker" -> new WorkerCommand(options, console).run();
        case "jobs" -> new JobsCommand(options, console).run();
        default -> new JobCommand(options, console, null).run();
      };
    } catch (ParameterException e) {
      console.error(Commands.explain(e), null);
      return ExitCode.REFUSED;
    } catch (StoreException e) {
      if (e.isCancelled()) {
        return ExitCode.INTERRUPTED;
      }
      console.error(e);
      return ExitCode.REFUSED;
    } catch (OutOfMemoryError e) {
      console.error(
          Objects.requireNonNullElse(
              ResourceBudget.shortage(e),
              "out of memory. Give Java more, as in BARGE_OPTS=-Xmx1g."),
          e);
      return ExitCode.FAILED;
    } catch (RuntimeException | Error e) {
      console.error("internal error: " + e + ". Run with -v and report it.", e);
      return ExitCode.FAILED;
    }
  }

  private int usage(ParseResult command) {
    String text = command.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
    boolean asked = command.isUsageHelpRequested();
    text.lines().forEach(asked ? console::print : console::message);
    return asked ? ExitCode.DONE : ExitCode.REFUSED;
  }
}
