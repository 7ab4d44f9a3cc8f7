package dev.barge.cli;

import dev.barge.cli.console.Arguments;
import dev.barge.cli.console.Console;
import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.job.JobSpec;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.select.Filter;
import dev.barge.core.select.IdleExcludes;
import dev.barge.core.select.ListFile;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.text.Sizes;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Attribute;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the options of cp, mirror, mv and verify into a job. */
final class JobOptions {
  private final String command;
  private final CommonOptions options;
  private final Console console;
  private @Nullable IdleExcludes idle;

  JobOptions(CommonOptions options, Console console) {
    this.console = console;
    this.command = options.command();
    this.options = options;
  }

  JobBuilder read() throws StoreException {
    TransformOptions.requireSizes(options);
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
            .backupDirectory(options.uri("--backup-dir"))
            .manifest(options.uri("--manifest"))
            .readAll(options.isOn("--read"))
            .allowExtra(options.isOn("--allow-extra"))
            .requestsPerSecond(requestRate("--src-requests"), requestRate("--dst-requests"))
            .cluster(EngineOptions.read(options))
            .stateDirectory(options.path("--state-dir"))
            .snapshot(snapshot())
            .atomic(options.isOn("--atomic"))
            .atomicDirectory(options.uri("--atomic-dir"))
            .append(options.isOn("--append"));
    TransformOptions.read(options, job);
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
      List<String> lines = ListFile.of(Arguments.localPath("--sources-from", list)).strippedLines();
      if (lines.isEmpty()) {
        throw StoreException.invalid(list, "names no source.");
      }
      for (String line : lines) {
        sources.add(Arguments.checked(line));
      }
    }
    for (String text : options.operands()) {
      sources.add(Arguments.checked(text));
    }
    boolean byManifest = command.equals("verify") && options.value("--manifest") != null;
    if (options.operands().isEmpty() || sources.size() < (byManifest ? 1 : 2)) {
      String needs = byManifest ? "needs a target." : "needs a source and a target.";
      throw StoreException.invalid(command, needs + " See barge " + command + " --help.");
    }
    String target = sources.remove(sources.size() - 1);
    if (sources.contains(JobSpec.Pipe.NAME) || target.equals(JobSpec.Pipe.NAME)) {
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
          JobSpec.Pipe.NAME,
          "stands for standard input or output, in a cp of one file. For a file of that name, write ./-");
    }
    if (sources.contains(JobSpec.Pipe.NAME)) {
      String size = options.value("--expected-size");
      return Job.copy(System.in, size == null ? 0 : Sizes.parse("--expected-size", size), target);
    }
    if (options.json()) {
      throw StoreException.invalid(
          "--json", "would mix with the file on standard output. Use --report.");
    }
    return Job.copy(sources.get(0), console.bytes());
  }

  private @Nullable SnapshotOptions snapshot() throws StoreException {
    String from = options.value("--from-snapshot");
    String to = options.value("--to-snapshot");
    String flag = options.oneOf(List.of("--compare-all", "--trust-diff", "--only-diff"));
    if (from != null || to != null || options.isOn("--snapshot")) {
      return new SnapshotOptions(
          from,
          to,
          switch (flag) {
            case "--compare-all" -> SnapshotOptions.Changes.COMPARE_ALL;
            case "--trust-diff" -> SnapshotOptions.Changes.TRUSTED;
            case "--only-diff" -> SnapshotOptions.Changes.ONLY_REPORTED;
            default -> SnapshotOptions.Changes.CHECKED;
          });
    }
    if (!flag.isEmpty()) {
      throw StoreException.invalid(
          flag, "needs --snapshot or --to-snapshot. Any other run compares everything.");
    }
    return null;
  }

  private double requestRate(String option) throws StoreException {
    String rate =
        options.matching(option, "(?=.*[1-9])\\d*\\.?\\d+", "a number above 0, such as 200");
    return rate == null ? 0 : Double.parseDouble(rate);
  }

  private Existing existing() throws StoreException {
    Map<String, Existing> byFlag = new LinkedHashMap<>();
    for (Existing rule : Existing.values()) {
      byFlag.put(rule.option(), rule);
    }
    return byFlag.getOrDefault(options.oneOf(byFlag.keySet()), Existing.UPDATE);
  }
}
