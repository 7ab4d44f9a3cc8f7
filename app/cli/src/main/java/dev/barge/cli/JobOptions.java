package dev.barge.cli;

import static dev.barge.cli.CommonOptions.flag;
import static dev.barge.cli.CommonOptions.repeated;
import static dev.barge.cli.CommonOptions.valued;

import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.select.Filter;
import dev.barge.core.select.IdleExcludes;
import dev.barge.core.select.ListFile;
import dev.barge.core.text.Sizes;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Attribute;
import dev.barge.store.StoreException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;

/** The options of cp, mirror, mv and verify, and the job that they describe. */
final class JobOptions {
  static final List<String> COMMANDS = List.of("cp", "mirror", "mv", "verify");

  private static final String PLACEMENT =
      """

      One directory: its contents go in DST. Several sources: each keeps its name
      under DST. A glob (quote it): names stay relative to its last fixed directory.
      One file: DST/name if DST is a directory or ends in /, otherwise DST itself.
      """;

  private final String command;
  private final CommonOptions options;
  private final Console console;
  private @Nullable IdleExcludes idle;

  JobOptions(String command, CommonOptions options, Console console) {
    this.console = console;
    this.command = command;
    this.options = options;
  }

  static CommandSpec spec(String command) {
    CommandSpec spec =
        switch (command) {
          case "cp" ->
              copying(
                  command,
                  "SRC... DST",
                  "Copy what is missing or different, and verify it. Never deletes.",
                  PLACEMENT);
          case "mv" ->
              copying(
                      command,
                      "SRC... DST",
                      "Copy, and delete each source once its copy is verified.",
                      PLACEMENT)
                  .addOption(
                      flag(
                          "Go by the stored checksum of a copy that DST already has, and do not read it.",
                          "--trust-checksums"));
          case "mirror" ->
              copying(command, "SRC DST", "Copy one directory, then delete what only DST has.", "")
                  .addOption(
                      valued(
                          "--max-delete",
                          "N",
                          "Delete nothing if over N files would go; N may be unlimited. Replaces the guards against mass deletion."))
                  .addOption(flag("Let a source with no files empty DST.", "--allow-empty-source"));
          default -> verifying();
        };
    if (command.equals("mv") || command.equals("mirror")) {
      spec.addOption(flag("Delete for good, even where HDFS has a trash.", "--skip-trash"));
    }
    if (!command.equals("mirror")) {
      spec.addOption(flag("Keep even a single source's name under DST.", "--into"))
          .addOption(
              repeated(
                  "--sources-from",
                  "FILE",
                  "More sources, such as URLs, one a line. Implies --into."));
    }
    spec.addOption(flag("Put what is in each source directory straight in DST.", "--contents"));
    if (!command.equals("mv")) {
      spec.addOption(flag("Take each Hadoop archive in SRC for its members.", "--unpack-har"));
    }
    spec.addOption(
        valued(
            "--content-type",
            "TYPE",
            "The type of new objects, or none. Default: the source object's, or by the suffix."));
    if (command.equals("cp")) {
      spec.addOption(
          valued(
              "--expected-size",
              "SIZE",
              "With - for SRC, about how long standard input is, if over 100 GiB."));
    }
    spec.addOption(
        flag(
            "Respell names that DST cannot hold, and restore such names in SRC.",
            "--escape-names"));
    IncrementOptions.addTo(spec, command);
    SelectionOptions.addTo(spec);
    ShapeOptions.addTo(spec);
    spec.addOption(
            valued(
                "--bandwidth",
                "RATE",
                "Bytes a second for the whole job, each way: 10MiB, or a timetable in local time such as '08:00,10MiB 20:00,off'."))
        .addOption(valued("--src-requests", "N", "At most N requests a second to the sources."))
        .addOption(valued("--dst-requests", "N", "At most N requests a second to the target."));
    EngineOptions.addTo(spec);
    spec.addOption(
            repeated(
                "--report",
                "FILE",
                "Write a row for each file (.jsonl, .csv), or a page of totals and failures (.html)."))
        .addOption(
            valued(
                "--metrics",
                "[HOST:]PORT",
                "Serve Prometheus metrics at /metrics, on 127.0.0.1 unless HOST is given."))
        .addOption(flag("Keep each part's times, as jobs on a cluster do.", "--record-parts"));
    spec.addOption(stateDirectory())
        .addOption(valued("--src-conf-dir", "DIR", "The sources' own HADOOP_CONF_DIR."))
        .addOption(valued("--dst-conf-dir", "DIR", "The target's own HADOOP_CONF_DIR."))
        .addOption(repeated("--src-conf", "KEY=VALUE", "A setting for the sources only."))
        .addOption(repeated("--dst-conf", "KEY=VALUE", "A setting for the target only."));
    return CommonOptions.addTo(spec, "Print one summary object to standard output.");
  }

  static OptionSpec stateDirectory() {
    return valued(
        "--state-dir",
        "DIR",
        "Where ledgers and job records are kept. Default: BARGE_STATE_DIR, or ~/.local/state/barge.");
  }

  private static CommandSpec copying(String command, String operands, String... description) {
    return withOperands(command, operands, description)
        .addOption(flag("List and total what would be done, and change nothing.", "--dry-run"))
        .addOption(flag("Replace existing files without comparing them.", "--overwrite"))
        .addOption(
            flag(
                "Compare, and replace a file that differs even if it may be the only copy.",
                "--replace-conflicts"))
        .addOption(flag("Never replace an existing file.", "--no-clobber"))
        .addOption(flag("Fail on an existing file that differs, and leave it.", "--immutable"))
        .addOption(flag("Leave an existing file of the same size.", "--size-only"))
        .addOption(flag("The same, unless its source is newer.", "--size-and-time"))
        .addOption(flag("Give every directory a marker in a bucket.", "--dir-markers"))
        .addOption(
            valued(
                "--storage-class",
                "NAME",
                "The class or tier of new objects, such as STANDARD_IA."))
        .addOption(preserving())
        .addOption(flag("Try only what earlier runs failed on.", "--only-failed"))
        .addOption(valued("--backup-dir", "URI", "Keep here what is replaced or deleted in DST."))
        .addOption(
            valued(
                "--manifest",
                "URI",
                "Write the name, size and checksum of every file in the finished tree."));
  }

  private static boolean isListOfAttributes(String word) {
    String first = word.split(",", 2)[0];
    return Attribute.ALL.stream().anyMatch(attribute -> attribute.label().equalsIgnoreCase(first))
        && !new File(word).exists();
  }

  /** Its value must follow an equals sign, or it would take the source for one. */
  private static OptionSpec preserving() {
    return OptionSpec.builder("--preserve")
        .type(String.class)
        .arity("0..1")
        .paramLabel("LIST")
        .preprocessor(
            (arguments, command, option, info) -> {
              if (!"=".equals(info.get("separator"))) {
                if (!arguments.isEmpty() && isListOfAttributes(arguments.peek())) {
                  throw new ParameterException(
                      command.commandLine(),
                      "--preserve takes its list after an equals sign, as in --preserve="
                          + arguments.peek());
                }
                arguments.push(Attribute.labels(Attribute.ALL));
              }
              return false;
            })
        .description(
            "Keep and sync these attributes, on directories too. Default: all of owner, group, mode, times, acl, xattr, replication, blocksize, ec. checksum is kept only if named.")
        .build();
  }

  private static CommandSpec verifying() {
    CommandSpec spec =
        withOperands(
                "verify",
                "SRC... DST",
                "Compare by content, and list what is missing, extra or different.",
                "Files are placed as by cp. Nothing is written to either side.",
                "")
            .addOption(
                valued("--manifest", "URI", "Compare DST with this manifest, in place of SRC."))
            .addOption(flag("Read every file, whatever checksums are stored.", "--read"))
            .addOption(
                valued(
                    "--sample",
                    "PERCENT",
                    "Read a random share of the files, such as 1%, and compare the rest by stored checksums."))
            .addOption(flag("Accept files that only DST has.", "--allow-extra"));
    spec.usageMessage()
        .customSynopsis(
            "barge verify [OPTIONS] SRC... DST",
            "       barge verify [OPTIONS] --manifest URI DST");
    return spec;
  }

  private static CommandSpec withOperands(String command, String operands, String... description) {
    CommandSpec spec = Cli.command(command, description);
    spec.usageMessage().customSynopsis("barge " + command + " [OPTIONS] " + operands);
    return spec.addPositional(
        PositionalParamSpec.builder()
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel(operands)
            .hideParamSyntax(true)
            .description("hdfs://HOST:PORT/PATH, s3://BUCKET/KEY or a local path.")
            .build());
  }

  JobBuilder read() throws StoreException {
    ShapeOptions.requireSizes(options);
    JobBuilder job =
        operands()
            .environment(options.environment())
            .secrets(options.secrets())
            .settings(options.shared())
            .sourceSettings(options.side("--src-conf"))
            .targetSettings(options.side("--dst-conf"))
            .into(
                options.isOn("--into")
                    || (!options.values("--sources-from").isEmpty() && !options.isOn("--contents")))
            .contents(options.isOn("--contents"))
            .unpackHar(options.isOn("--unpack-har"))
            .storageClass(options.value("--storage-class"))
            .escapeNames(options.isOn("--escape-names"))
            .filter(filter())
            .existing(existing())
            .replaceConflicts(options.isOn("--replace-conflicts"))
            .trustChecksums(options.isOn("--trust-checksums"))
            .dryRun(options.isOn("--dry-run"))
            .onlyFailed(options.isOn("--only-failed"))
            .allowEmptySource(options.isOn("--allow-empty-source"))
            .skipTrash(options.isOn("--skip-trash"))
            .backupDirectory(location("--backup-dir"))
            .manifest(location("--manifest"))
            .readAll(options.isOn("--read"))
            .allowExtra(options.isOn("--allow-extra"))
            .requestsPerSecond(requestRate("--src-requests"), requestRate("--dst-requests"))
            .cluster(EngineOptions.read(options))
            .stateDirectory(options.path("--state-dir"));
    IncrementOptions.read(options, job);
    ShapeOptions.read(options, job);
    String contentType = options.value("--content-type");
    if (contentType != null) {
      job.contentType(ContentType.parse(contentType));
    }
    String preserve = options.value("--preserve");
    if (preserve != null) {
      job.preserve(Attribute.parse(preserve));
    }
    String maxDelete =
        options.matching(
            "--max-delete", "\\d{1,18}|unlimited", "a number of files, such as 1000, or unlimited");
    if (maxDelete != null) {
      job.maxDelete(maxDelete.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(maxDelete));
    }
    String sample =
        options.matching(
            "--sample", "\\d*\\.?\\d+ ?%", "a percentage with its sign, such as 1% or 0.5%");
    if (sample != null) {
      job.sample(Double.parseDouble(sample.replace("%", "")) / 100);
    }
    String bandwidth = options.value("--bandwidth");
    return bandwidth == null ? job : job.bandwidth(Bandwidth.parse(bandwidth));
  }

  /** A slip in an exclude costs data only where files are deleted. Elsewhere a word is noise. */
  private Filter filter() throws StoreException {
    Filter filter = SelectionOptions.read(options);
    List<String> typed = new ArrayList<>();
    for (String option : List.of("--exclude", "--exclude-regex")) {
      options.values(option).forEach(pattern -> typed.add(option + " " + pattern));
    }
    if (typed.isEmpty() || !(command.equals("mirror") || command.equals("mv"))) {
      return filter;
    }
    idle = new IdleExcludes(typed);
    return filter.narrowedTo(idle.on(List.of()));
  }

  /** Once the job has run, the excludes that matched nothing. None if it saw only some names. */
  List<String> idleExcludes(Job job) {
    return idle == null || job.onlyFailed() || job.snapshot() != null || job.filter().listsNames()
        ? List.of()
        : idle.soFar();
  }

  private JobBuilder operands() throws StoreException {
    List<String> sources = new ArrayList<>();
    for (String list : options.values("--sources-from")) {
      List<String> lines = ListFile.of(options.localPath("--sources-from", list)).strippedLines();
      if (lines.isEmpty()) {
        throw StoreException.invalid(list, "names no source.");
      }
      for (String line : lines) {
        sources.add(CommonOptions.checked(line));
      }
    }
    for (String text : options.operands()) {
      sources.add(CommonOptions.checked(text));
    }
    boolean byManifest = command.equals("verify") && options.value("--manifest") != null;
    if (options.operands().isEmpty() || sources.size() < (byManifest ? 1 : 2)) {
      throw StoreException.invalid(
          command,
          (byManifest ? "needs a target." : "needs a source and a target.")
              + " See barge "
              + command
              + " --help.");
    }
    String target = sources.remove(sources.size() - 1);
    if (sources.contains(Job.Pipe.NAME) || target.equals(Job.Pipe.NAME)) {
      return piped(sources, target);
    }
    if (options.has("--expected-size")) {
      throw StoreException.invalid("--expected-size", "is only for standard input. Leave it out.");
    }
    return switch (command) {
      case "cp" -> Job.copy(sources, target);
      case "mv" -> Job.move(sources, target);
      case "mirror" -> Job.mirror(sources, target);
      default -> Job.verify(sources, target);
    };
  }

  private JobBuilder piped(List<String> sources, String target) throws StoreException {
    if (!command.equals("cp") || sources.size() > 1 || sources.contains(target)) {
      throw StoreException.invalid(
          Job.Pipe.NAME,
          "stands for standard input or output, in a cp of one file. For a file of that name, write ./-");
    }
    if (sources.contains(Job.Pipe.NAME)) {
      String size = options.value("--expected-size");
      return Job.copy(System.in, size == null ? 0 : Sizes.parse("--expected-size", size), target);
    }
    if (options.json()) {
      throw StoreException.invalid(
          "--json", "would mix with the file on standard output. Use --report.");
    }
    return Job.copy(sources.get(0), console.bytes());
  }

  private @Nullable String location(String option) throws StoreException {
    String text = options.value(option);
    return text == null ? null : CommonOptions.checked(text);
  }

  private double requestRate(String option) throws StoreException {
    String rate =
        options.matching(option, "(?=.*[1-9])\\d*\\.?\\d+", "a number above 0, such as 200");
    return rate == null ? 0 : Double.parseDouble(rate);
  }

  private Existing existing() throws StoreException {
    Existing chosen = Existing.UPDATE;
    for (Existing rule : Existing.values()) {
      if (rule != Existing.UPDATE && options.isOn(rule.option())) {
        if (chosen != Existing.UPDATE) {
          throw StoreException.invalid(
              chosen.option(), "contradicts " + rule.option() + ". Give one of them.");
        }
        chosen = rule;
      }
    }
    return chosen;
  }
}
