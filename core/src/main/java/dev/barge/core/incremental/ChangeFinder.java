package dev.barge.core.incremental;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.select.Filter;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out which names can differ between a snapshot and the target, or why that cannot be known.
 * The server's report only says where to look. What is done there is decided as in any job, from
 * both listings and the index, so no order of renames or deletions is ever replayed.
 */
final class ChangeFinder {
  private static final int MAX_ROWS_TO_PASS = 1000;
  private static final int MAX_SAMPLES = 3;
  private static final int MAX_DIRECTORIES_TO_SEARCH = 100;
  private static final String TRUST = " If no file here is ever appended to, add --trust-diff.";

  private final JobSpec job;
  private final SnapshotOptions options;
  private final TaskGroup tasks;
  private final SnapshotSource source;
  private final Ledger ledger;
  private final Placement placement;
  private final Tree tree;
  private final ChangedNames changed = new ChangedNames(ChangedNames.MAX_NAMES);
  private Selection selection = Selection.ALL;
  private String since = "";
  private boolean sourceHasFiles;

  ChangeFinder(
      JobSpec job, TaskGroup tasks, SnapshotSource source, Ledger ledger, Placement placement) {
    this.job = job;
    this.options = Objects.requireNonNull(job.snapshot());
    this.tasks = tasks;
    this.source = source;
    this.ledger = ledger;
    this.placement = placement;
    this.tree = placement.sources().get(0);
  }

  /** Returns why everything must be compared, or null if the changes are enough. */
  @Nullable String find(String snapshot, Map<String, Long> existing, TargetNotes notes)
      throws StoreException {
    String obstacle = obstacleInOptions();
    Baseline held = ledger.journal().get(Baseline.FACT);
    obstacle =
        obstacle != null ? obstacle : chooseEarlier(isOnlyReported() ? null : held, existing);
    obstacle = obstacle != null ? obstacle : gather(snapshot, notes);
    obstacle =
        obstacle != null
            ? obstacle
            : new CaseCheck(tasks, placement).obstacle(changed, ledger.index());
    obstacle = obstacle != null ? obstacle : sampleTarget();
    // Last, since an index that is lost answers as if there were nothing to check.
    if (obstacle == null && !Objects.equals(held, ledger.journal().get(Baseline.FACT))) {
      obstacle = "the ledger was lost while it was read.";
    }
    if (obstacle != null && isOnlyReported()) {
      throw StoreException.invalid(
          tree.uri(),
          "cannot be copied by its snapshots' difference alone, since %s Copy it in full."
              .formatted(obstacle));
    }
    if (obstacle != null) {
      changed.add("");
      selection = Selection.ALL;
    }
    return obstacle;
  }

  private boolean isOnlyReported() {
    return options.changes() == SnapshotOptions.Changes.ONLY_REPORTED;
  }

  ChangedNames changed() {
    return changed;
  }

  /** {@link Selection#ALL} if everything must be compared. */
  Selection selection() {
    return selection;
  }

  /** The earlier snapshot. */
  String since() {
    return since;
  }

  /** False if that is not known. */
  boolean sourceHasFiles() {
    return sourceHasFiles;
  }

  private @Nullable String obstacleInOptions() {
    if (options.changes() == SnapshotOptions.Changes.COMPARE_ALL) {
      return "--compare-all asks for that.";
    }
    if (job.existing() == Existing.OVERWRITE) {
      return "--overwrite is about every file.";
    }
    if (job.filter().listsNames() || job.filter().goesByAge()) {
      return "an age or a list of names can let in files that did not change.";
    }
    if (options.trustsReport() && job.filter().hasMinSize()) {
      return "an open file can pass --min-size unreported, which --trust-diff would not notice.";
    }
    if (!job.transforms().isPlain()) {
      return job.transforms().option() + " must see every file.";
    }
    if (job.manifest() != null) {
      return "--manifest vouches for every file.";
    }
    if (job.writing().atomic()) {
      return "--atomic builds a whole tree.";
    }
    return null;
  }

  private @Nullable String chooseEarlier(@Nullable Baseline held, Map<String, Long> existing)
      throws StoreException {
    boolean trusted = options.trustsReport();
    String named = options.from();
    if (held == null && !isOnlyReported() && ledger.journal().has(Journal.BASELINE, "")) {
      return "the last run on this source and target read no snapshot.";
    }
    if (held == null && named == null) {
      return "no earlier snapshot is on record for this source and target.";
    }
    since = named != null ? named : Objects.requireNonNull(held).name();
    if (!existing.containsKey(since)) {
      return "the earlier snapshot, " + since + ", is gone.";
    }
    if (held == null) {
      return trusted
          ? null
          : "nothing on record shows that the target holds "
              + since
              + ". If it does, add --trust-diff.";
    }
    if (!held.name().equals(since)) {
      return "the target holds the snapshot " + held.name() + ", not " + since + ".";
    }
    if (!Objects.equals(existing.get(since), held.stamp())) {
      return "the earlier snapshot, " + since + ", is gone, and another has its name.";
    }
    if (held.options().equals(Baseline.TRANSFORMED)) {
      return "the target has merged or recompressed files.";
    }
    if (!held.options().equals(Baseline.optionsOf(job))) {
      return "the command, its filters or its options are not those of the last run.";
    }
    return trusted ? null : hiddenGrowth(held);
  }

  /**
   * A file that is open goes on growing in the snapshots taken meanwhile, so it is the same in both
   * and no report has it. Only the earlier snapshot's size gives it away.
   */
  private @Nullable String hiddenGrowth(Baseline held) throws StoreException {
    if (held.bytes() == Baseline.UNKNOWN) {
      return "the size of "
          + since
          + " is not on record, which alone would show a file that was open in it."
          + " Hadoop 2.7 cannot tell it."
          + TRUST;
    }
    Map<String, Long> open = new HashMap<>();
    ledger.journal().forEach(Baseline.OPEN, open::put);
    long expected = held.bytes();
    // Before the whole, so that what these files gain in between cannot cover for another.
    for (Map.Entry<String, Long> file : open.entrySet()) {
      Entry now = source.fileIn(since, file.getKey());
      if (now != null) {
        expected += now.size() - file.getValue();
      }
    }
    return source.bytes(since) == expected
        ? null
        : "the size of " + since + " has changed, as it does when a file was open in it." + TRUST;
  }

  private @Nullable String gather(String snapshot, TargetNotes notes) throws StoreException {

    if (placement.counterparts().isEmpty()) {
      return "the target is not there.";
    }
    ledger.journal().forEach(Baseline.PENDING, (name, unused) -> changed.add(name));
    if (changed.isEverything()) {
      return "the last run was to do so, and did not get to its end.";
    }
    List<String> failed = ledger.failures().first(ChangedNames.MAX_NAMES + 1);
    List<String> differing =
        notes.differingBelow(placement.directory() + tree.name(), ChangedNames.MAX_NAMES + 1);
    if (Math.max(failed.size(), differing.size()) > ChangedNames.MAX_NAMES) {
      return "over " + ChangedNames.MAX_NAMES + " files are known to be missing or different.";
    }
    failed.forEach(changed::add);
    differing.forEach(path -> changed.add(path.substring(placement.directory().length())));
    try {
      source.forEachChange(
          since,
          snapshot,
          change -> {
            String name = Names.withoutSlash(tree.name() + change.name());
            if (change.withContents()) {
              changed.add(name);
            } else {
              changed.addDirectoryAlone(name);
            }
          });
    } catch (StoreException e) {
      if (e.isCancelled()) {
        throw e;
      }
      return "the server gave no report of the changes: " + e.reason();
    }
    if (changed.isEverything()) {
      return "the source directory was replaced, or over "
          + ChangedNames.MAX_NAMES
          + " names in it changed.";
    }
    selection = changed.selection();
    return null;
  }

  /** Looks for one file that did not change, lest an emptied target pass for a full one. */
  private @Nullable String sampleTarget() throws StoreException {
    String name = "";
    int samples = 0;
    for (int rows = 0; rows < MAX_ROWS_TO_PASS && samples < MAX_SAMPLES; rows++) {
      name = ledger.index().nameAfter(name);
      if (name == null) {
        return samples == 0 ? null : sampleByListing();
      }
      if (selection.selects(name) || !name.startsWith(tree.name())) {
        continue;
      }
      samples++;
      Entry file = tasks.statFileIfPossible(tree.store(), tree.pathOf(name));
      if (file != null && isTaken(name, file)) {
        return lookFor(name);
      }
    }
    return sampleByListing();
  }

  /** For an index whose first rows are of files that have changed, or have left the source. */
  private @Nullable String sampleByListing() throws StoreException {
    Deque<String> directories = new ArrayDeque<>(List.of(tree.name()));
    for (int listed = 0; !directories.isEmpty(); listed++) {
      if (listed == MAX_DIRECTORIES_TO_SEARCH) {
        return "no unchanged file was found by which to check the target.";
      }
      Entry file;
      try {
        file =
            firstIn(
                directories.pop(),
                entry -> {
                  String name = tree.nameOf(entry.path());
                  if (!entry.isDirectory()) {
                    return !selection.selects(name) && isTaken(name, entry);
                  }
                  if (directories.size() <= MAX_DIRECTORIES_TO_SEARCH && mayHoldUnchanged(name)) {
                    directories.push(name);
                  }
                  return false;
                });
      } catch (StoreException e) {
        e.throwUnlessAnswer();
        return "no unchanged file was found by which to check the target: " + e.reason();
      }
      if (file != null) {
        return lookFor(tree.nameOf(file.path()));
      }
    }
    return null;
  }

  private boolean mayHoldUnchanged(String directory) {
    return !selection.covers(directory)
        && !Names.isWorkFile(Names.withoutSlash(Names.last(directory)))
        && job.filter().inTarget().mayContain(directory);
  }

  private @Nullable String lookFor(String unchanged) throws StoreException {
    sourceHasFiles = true;
    return tasks.statIfPossible(placement.target(), placement.directory() + unchanged) == null
        ? "the target has lost " + unchanged + ", and so perhaps more."
        : null;
  }

  /** Whether a source directory has anything for the job in it that the selection may not show. */
  boolean holdsMore(String directory) throws StoreException {
    if (selection == Selection.ALL || selection.covers(directory)) {
      return false;
    }
    return (directory.isEmpty() && sourceHasFiles)
        || firstIn(directory, entry -> isTaken(tree.nameOf(entry.path()), entry)) != null;
  }

  /** The first wanted entry of a source directory. */
  private @Nullable Entry firstIn(String directory, StoreFunction<Entry, Boolean> wanted)
      throws StoreException {
    String path = tree.pathOf(directory);
    return tasks.findListed(
        tree.store().uri(path),
        tree.store().children(path),
        entry -> Selection.checked(() -> wanted.apply(entry)));
  }

  private boolean isTaken(String name, Entry entry) throws StoreException {
    Filter filter = job.filter();
    return entry.problem() == null
        && !Names.isWorkFile(Names.withoutSlash(Names.last(name)))
        && Selection.checked(() -> filter.inTarget().selects(name))
        && (entry.isDirectory() || filter.admits(entry));
  }
}
