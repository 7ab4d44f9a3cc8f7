package dev.barge.cli;

import dev.barge.cli.dialect.Dialects;
import dev.barge.core.Listener;
import dev.barge.store.Headroom;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Spelling;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Parses a command line and runs it. Commands are described in code, which starts faster than
 * annotations.
 */
public final class Cli {
  private static final String SECRET_WORD =
      "(?i)(?:secret|password|passphrase|token|(?:encryption|account|private)[.-]key(?!file)|\\.sas\\b)";
  private static final Pattern SECRET_SETTING =
      Pattern.compile(SECRET_WORD + "[^=]*=(.+)", Pattern.DOTALL);
  private static final Pattern SECRET_KEY_ALONE =
      Pattern.compile("(?:-D|--\\w+-conf=)?fs\\.[^=/]*" + SECRET_WORD + "[^=/]*=?");
  private static final Pattern SIGNATURE_IN_URL =
      Pattern.compile("(?i)[?&](?:sig|[\\w-]*signature|[\\w-]*token)=([^&]+)");

  private static final List<String> DIALECTS = List.of(Dialects.NAMES.split(" ", -1));

  private final Console console;
  private final Map<String, String> environment;
  private final Secrets secrets;

  public Cli(Console console, Map<String, String> environment, Secrets secrets) {
    this.console = console;
    this.environment = environment;
    this.secrets = secrets;
  }

  /** Returns the exit code. */
  public int run(String... arguments) {
    return console.exitCode(dispatch(arguments));
  }

  private int dispatch(String[] arguments) {
    rememberSecrets(arguments);
    boolean verbose = false;
    try {
      Headroom.require();
      if (arguments.length > 0 && DIALECTS.contains(arguments[0])) {
        return new DialectCommand(this, console, environment, secrets).run(List.of(arguments));
      }
      ParseResult top = parser().parseArgs(arguments);
      ParseResult command = top.subcommand();
      if (top.hasMatchedOption("--version")) {
        console.print(
            "barge "
                + Objects.requireNonNullElse(
                    Cli.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        return ExitCode.DONE;
      }
      if (command == null || command.isUsageHelpRequested()) {
        return usage(command == null ? top : command);
      }
      CommonOptions options = new CommonOptions(command, environment, secrets);
      verbose = options.verbose();
      Logging.configure(verbose);
      String name = command.commandSpec().name();
      return switch (name) {
        case "ls" -> new ListCommand(command, options, console).run();
        case "doctor" -> new DoctorCommand(options, console).run();
        case "worker" -> new WorkerCommand(options, console).run();
        case "jobs" -> new JobsCommand(command, options, console).run();
        default -> new JobCommand(name, options, console, null).run();
      };
    } catch (ParameterException e) {
      console.error(explain(e), null);
      return ExitCode.REFUSED;
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.CANCELLED) {
        return ExitCode.INTERRUPTED;
      }
      console.error(e.subject() + ": " + e.reason(), verbose ? e : null);
      return ExitCode.REFUSED;
    } catch (OutOfMemoryError e) {
      console.error(
          Objects.requireNonNullElse(
              Headroom.shortage(e), "out of memory. Give Java more, as in BARGE_OPTS=-Xmx1g."),
          verbose ? e : null);
      return ExitCode.FAILED;
    } catch (RuntimeException | Error e) {
      console.error("internal error: " + e + ". Run with -v and report it.", verbose ? e : null);
      return ExitCode.FAILED;
    }
  }

  /** Reads the command line of a job that a dialect has translated. */
  JobCommand job(List<String> words, Map<String, String> variables, Listener dialect)
      throws StoreException {
    try {
      ParseResult command = parser().parseArgs(words.toArray(String[]::new)).subcommand();
      return new JobCommand(
          words.get(0), new CommonOptions(command, variables, secrets), console, dialect);
    } catch (ParameterException e) {
      throw StoreException.invalid("--barge", explain(e));
    }
  }

  /** An error can quote any argument, so secrets are picked out before anything is parsed. */
  void rememberSecrets(String[] arguments) {
    String previous = "";
    for (String argument : arguments) {
      // A space was typed beside the equals sign, or in its place. Or the key is being taken back.
      if (SECRET_KEY_ALONE.matcher(previous).matches() && !argument.matches("\\w+://.*")) {
        secrets.add(argument.replaceFirst("^=", ""));
      }
      previous = argument.equals("=") ? previous : argument;
      Location.parse(
          argument.replaceFirst("^[^:]*=", "").strip().replaceFirst("^(\\w+);?//", "$1://"),
          secrets);
      for (Pattern pattern : List.of(SECRET_SETTING, SIGNATURE_IN_URL)) {
        Matcher secret = pattern.matcher(argument);
        // A partition such as token=abcdef is a path, and no secret.
        if (secret.find()
            && (pattern == SIGNATURE_IN_URL || argument.lastIndexOf('/', secret.start()) < 0)) {
          secrets.add(secret.group(1));
        }
      }
    }
  }

  /** A setting's value is known by its key, even if it is too short to be hidden everywhere. */
  String withoutSecrets(String word) {
    String hidden = secrets.hideIn(word).replaceFirst("(://[^/:@]+:)[^/@]{1,5}@", "$1***@");
    Matcher secret = SECRET_SETTING.matcher(hidden);
    return secret.find()
            && hidden.lastIndexOf('/', secret.start()) < 0
            && !secret.group(1).matches("(?i)true|false")
        ? hidden.substring(0, secret.start(1)) + "***"
        : hidden;
  }

  /** The model of the native commands, from which the man page and completion are made too. */
  public static CommandLine parser() {
    CommandSpec top =
        command(
            "barge",
            "Copies data between HDFS, object stores and local disk, and verifies every file.");
    top.addOption(OptionSpec.builder("-V", "--version").description("Show the version.").build());
    top.usageMessage()
        .footer(
            "",
            "These take the options of the tools that they replace:",
            "  " + String.join(", ", DIALECTS),
            "",
            "Exit codes: 0 done and verified, 1 some files failed or differ, 2 refused with",
            "nothing written or deleted, 130 or 143 interrupted.");
    for (String name : JobOptions.COMMANDS) {
      top.addSubcommand(name, JobOptions.spec(name));
    }
    top.addSubcommand("ls", ListCommand.spec());
    top.addSubcommand("jobs", JobsCommand.spec());
    top.addSubcommand("doctor", DoctorCommand.spec());
    top.addSubcommand("worker", WorkerCommand.spec());
    return new CommandLine(top)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setOverwrittenOptionsAllowed(true)
        .setPosixClusteredShortOptionsAllowed(true);
  }

  static CommandSpec command(String name, String... description) {
    CommandSpec spec = CommandSpec.create().name(name);
    spec.usageMessage()
        .description(description)
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .longOptionsMaxWidth(24);
    return spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
  }

  private int usage(ParseResult command) {
    String text = command.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
    boolean asked = command.isUsageHelpRequested();
    text.lines().forEach(asked ? console::print : console::message);
    return asked ? ExitCode.DONE : ExitCode.REFUSED;
  }

  private static String explain(ParameterException error) {
    CommandSpec spec = error.getCommandLine().getCommandSpec();
    String cause = StoreException.summary(error);
    if (error instanceof UnmatchedArgumentException unmatched) {
      // Only the first word is shown: what follows an unknown option may be a secret.
      String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
      if (word.equals("sync") && spec.parent() == null) {
        return "there is no sync command. barge cp copies what is new or different, and never deletes; barge mirror also deletes what only the target has.";
      }
      if (JobOptions.COMMANDS.contains(spec.name())
          && Set.of("-r", "-R", "--recursive").contains(word)) {
        return spec.name()
            + " has no "
            + word
            + ": it always takes directories with all that is in them.";
      }
      cause =
          (word.startsWith("-")
                  ? "unknown option "
                  : spec.parent() == null ? "unknown command " : "unexpected argument ")
              + word;
      String meant =
          Spelling.nearest(
              word, word.startsWith("-") ? spec.optionsMap().keySet() : commandsOf(spec));
      if (meant != null) {
        return cause + ". Did you mean " + meant + "? See " + spec.qualifiedName() + " --help.";
      }
    }
    return cause + ". See " + spec.qualifiedName() + " --help.";
  }

  private static List<String> commandsOf(CommandSpec spec) {
    return spec.parent() != null
        ? List.of()
        : Stream.concat(spec.subcommands().keySet().stream(), DIALECTS.stream()).toList();
  }
}
