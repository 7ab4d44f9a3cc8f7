package dev.barge.cli;

import dev.barge.cli.dialect.Dialects;
import dev.barge.store.StoreException;
import dev.barge.store.Typos;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The native commands as picocli's model. It is built in code, which starts faster than
 * annotations.
 */
public final class Commands {
  static final List<String> DIALECTS = List.of(Dialects.NAMES.split(" ", -1));
  private static final List<String> JOBS = List.of("cp", "mirror", "mv", "verify");
  private static final List<String> ALL =
      List.of("cp", "mirror", "mv", "verify", "ls", "jobs", "doctor", "worker");
  private static final String LOCATION = "hdfs://HOST:PORT/PATH, s3://BUCKET/KEY or a local path.";

  private static final String PLACEMENT =
      """

      One directory: its contents go in DST. Several sources: each keeps its name
      under DST. A glob (quote it): names stay relative to its last fixed directory.
      One file: DST/name if DST is a directory or ends in /, otherwise DST itself.
      """;

  private Commands() {}

  /** If the arguments start with a command, only that one is built. Otherwise all are. */
  public static CommandLine parser(String... arguments) {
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
    for (String name :
        arguments.length > 0 && ALL.contains(arguments[0]) ? List.of(arguments[0]) : ALL) {
      CommandSpec spec = subcommand(name);
      OptionTable.addTo(spec);
      top.addSubcommand(name, spec);
    }
    return new CommandLine(top)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setOverwrittenOptionsAllowed(true)
        .setPosixClusteredShortOptionsAllowed(true);
  }

  private static CommandSpec subcommand(String name) {
    return switch (name) {
      case "cp" ->
          job(
              name,
              "SRC... DST",
              "Copy what is missing or different, and verify it. Never deletes.",
              PLACEMENT);
      case "mirror" ->
          job(name, "SRC DST", "Copy one directory, then delete what only DST has.", "");
      case "mv" ->
          job(
              name,
              "SRC... DST",
              "Copy, and delete each source once its copy is verified.",
              PLACEMENT);
      case "verify" -> {
        CommandSpec spec =
            job(
                name,
                "SRC... DST",
                "Compare by content, and list what is missing, extra or different.",
                "Files are placed as by cp. Nothing is written to either side.",
                "");
        spec.usageMessage()
            .customSynopsis(
                "barge verify [OPTIONS] SRC... DST",
                "       barge verify [OPTIONS] --manifest URI DST");
        yield spec;
      }
      case "ls" ->
          command(name, "List a file, a directory or the matches of a glob.")
              .addPositional(operand("URI", LOCATION).required(true).build());
      case "jobs" ->
          command(name, "Show past and running jobs, or one job and its failures.")
              .addPositional(
                  operand(
                          "ID",
                          "A job's id, a unique start of it, 'last', or its application's id.")
                      .arity("0..1")
                      .build());
      case "doctor" ->
          command(name, "Find why a store cannot be reached, read or written.")
              .addPositional(
                  operands("URI", "A file or directory in any store.")
                      .arity("1..*")
                      .required(true)
                      .build());
      default -> {
        CommandSpec spec = command(name, "Work for a job on another machine. Engines start this.");
        spec.usageMessage().hidden(true);
        yield spec;
      }
    };
  }

  private static CommandSpec job(String name, String operands, String... description) {
    CommandSpec spec = command(name, description);
    spec.usageMessage().customSynopsis("barge " + name + " [OPTIONS] " + operands);
    return spec.addPositional(operands(operands, LOCATION).hideParamSyntax(true).build());
  }

  private static CommandSpec command(String name, String... description) {
    CommandSpec spec = CommandSpec.create().name(name);
    spec.usageMessage()
        .description(description)
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .longOptionsMaxWidth(24);
    return spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
  }

  private static PositionalParamSpec.Builder operand(String label, String help) {
    return PositionalParamSpec.builder()
        .paramLabel(label)
        .description(help)
        .type(String.class)
        .index("0");
  }

  private static PositionalParamSpec.Builder operands(String label, String help) {
    return PositionalParamSpec.builder()
        .paramLabel(label)
        .description(help)
        .type(List.class)
        .auxiliaryTypes(String.class);
  }

  /** Words for a command line that cannot be parsed. */
  static String explain(ParameterException error) {
    CommandSpec spec = error.getCommandLine().getCommandSpec();
    String cause = StoreException.summary(error);
    if (error instanceof UnmatchedArgumentException unmatched) {
      // Only the first word is shown: what follows an unknown option may be a secret.
      String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
      if (word.equals("sync") && spec.parent() == null) {
        return "there is no sync command. barge cp copies what is new or different, and never deletes; barge mirror also deletes what only the target has.";
      }
      if (JOBS.contains(spec.name()) && Set.of("-r", "-R", "--recursive").contains(word)) {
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
          Typos.nearest(word, word.startsWith("-") ? spec.optionsMap().keySet() : commandsOf(spec));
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
