package dev.barge.core.incremental;

import dev.barge.core.Job;
import dev.barge.core.match.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Location;
import dev.barge.store.Snapshots;
import dev.barge.store.StoreException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One copying job's snapshot, from its making until it is on record or removed.
 *
 * <p>Before the target is touched, the names to look at go into the ledger along with the new
 * snapshot, and they stay there until all have been tried. So a kill at any point leaves a record
 * that is true, and no earlier snapshot has to be kept for it.
 */
public final class SnapshotScope implements AutoCloseable {
  /** With more, what they have grown by goes unexplained, and the next job compares everything. */
  private static final int MAX_OPEN_FILES = 10_000;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The snapshots that Barge makes. The group is the owner. */
  private static final Pattern OWN = Pattern.compile("barge-([0-9a-f]{16})-\\d{8}-\\d{6}\\.\\d{3}");

  private final Job job;
  private final SnapshotOptions options;
  private final TaskGroup tasks;
  private final SnapshotSource source;
  private final Ledger ledger;
  private final Consumer<String> notices;

  /** By name below the source, the sizes that they were listed with. */
  private final Map<String, String> openFiles = new ConcurrentHashMap<>();

  private Map<String, Long> existing = Map.of();
  private String name = Snapshots.NOW;
  private @Nullable Placement placement;
  private long bytes = Baseline.UNKNOWN;
  private @Nullable ChangeFinder increment;
  private boolean made;
  private boolean begun;

  public SnapshotScope(
      Job job, TaskGroup tasks, SnapshotSource source, Ledger ledger, Consumer<String> notices) {
    this.job = job;
    this.options = Objects.requireNonNull(job.snapshot());
    this.tasks = tasks;
    this.source = source;
    this.ledger = ledger;
    this.notices = notices;
  }

  /** A job that reads no snapshot is about to change the target, which then holds none. */
  public static void forget(Ledger ledger) {
    if (!"".equals(ledger.fact(Ledger.Fact.SNAPSHOT))) {
      ledger.set(Ledger.Fact.SNAPSHOT, "", "");
    }
    ledger.noteWhetherMissed();
  }

  /** Takes the snapshot, unless one is named. Returns the location to read. */
  public Location take() throws StoreException {
    String named = options.to();
    if (named != null) {
      name = named;
    } else if (!job.dryRun()) {
      name = "barge-" + ledger.owner() + "-" + TIME.format(Instant.now());
      made = true;
      source.create(name);
    }
    existing = source.list();
    if (name.equals(Snapshots.NOW)) {
      notices.accept("A dry run takes no snapshot, and reads the source as it is.");
      return job.sources().get(0);
    }
    notices.accept(
        "Reading the " + (made ? "new " : "") + "snapshot " + source.describe(name) + ".");
    return source.open(name, existing);
  }

  /** The names to look at, which may be {@link Selection#ALL}. */
  public Selection narrow(Placement placement, TargetNotes notes) throws StoreException {
    // First, so that any file that grows in it from here on shows in the next job.
    if (!job.dryRun() && !options.trustsReport()) {
      bytes = source.bytes(name);
    }
    this.placement = placement;
    increment = new ChangeFinder(job, tasks, source, ledger, placement);
    String obstacle = increment.find(name, existing, notes);
    notices.accept(
        obstacle != null
            ? "Comparing everything, since " + obstacle
            : "Looking only at what changed since "
                + increment.since()
                + ", and at what earlier runs left undone.");
    return increment.selection();
  }

  private ChangeFinder increment() {
    return Objects.requireNonNull(increment);
  }

  public boolean isNarrowed() {
    return increment().selection() != Selection.ALL;
  }

  /** The files and directories that a renamed file can have come from. */
  public List<String> changedTrees() {
    return isNarrowed() ? increment().changed().trees() : List.of("");
  }

  /** Whether a file that passes the filters has been seen in the source. */
  public boolean sourceHasFiles() {
    return increment().sourceHasFiles();
  }

  /**
   * Whether a source directory is not empty, though the narrowed listing may show nothing in it.
   */
  public boolean holdsMore(String directory) throws StoreException {
    return increment().holdsMore(directory);
  }

  /**
   * The job is accepted, and has not yet changed any file. Safe to repeat.
   *
   * @param reshapes whether the target has, or is to have, merged or recompressed files
   */
  public void begin(boolean reshapes) {
    if ((begun && !reshapes) || job.dryRun()) {
      return;
    }
    List<String> pending = isNarrowed() ? List.copyOf(increment().changed().all()) : List.of("");
    pending.forEach(changed -> ledger.setSoon(Ledger.Fact.SNAPSHOT_PENDING, changed, ""));
    ledger.forgetAll(Ledger.Fact.SNAPSHOT_OPEN);
    new Baseline(
            name,
            Objects.requireNonNull(existing.get(name)),
            bytes,
            reshapes ? Baseline.RESHAPED : Baseline.optionsOf(job))
        .saveIn(ledger);
    // A ledger that turned out damaged just now has kept only what came after.
    if (!pending.isEmpty() && ledger.fact(Ledger.Fact.SNAPSHOT_PENDING, pending.get(0)) == null) {
      ledger.set(Ledger.Fact.SNAPSHOT_PENDING, "", "");
    }
    ledger.noteWhetherMissed();
    begun = true;
    // Even if the ledger could not be written: it then names one that the target is about to leave.
    String owner = ledger.usualOwner();
    for (String old : existing.keySet()) {
      Matcher own = OWN.matcher(old);
      if (own.matches() && own.group(1).equals(owner) && !old.equals(name)) {
        remove(old);
      }
    }
  }

  private boolean isOnRecord() {
    Baseline recorded = Baseline.of(ledger);
    return recorded != null && recorded.name().equals(name);
  }

  /** Called by workers. */
  public void saw(Outcome outcome) {
    StoreException error = outcome.error();
    if (error == null) {
      return;
    }
    Placement whole = Objects.requireNonNull(placement);
    if (outcome.action() == Action.CHANGED
        && !outcome.source().isEmpty()
        && openFiles.size() < MAX_OPEN_FILES) {
      openFiles.put(
          outcome.name().substring(whole.sources().get(0).name().length()),
          Long.toString(outcome.size()));
    }
    // In a bucket, a look at the failed name would not meet an object that is in its way.
    String failed = outcome.name();
    for (int slash = failed.indexOf('/'); slash > 0; slash = failed.indexOf('/', slash + 1)) {
      String above = failed.substring(0, slash);
      if (error.subject().equals(whole.target().uri(whole.directory() + above))) {
        ledger.failed(above);
      }
    }
  }

  /** Every name has been tried, and those that are not done are among the ledger's failures. */
  public void allTried() {
    openFiles.forEach((file, size) -> ledger.setSoon(Ledger.Fact.SNAPSHOT_OPEN, file, size));
    ledger.forgetAll(Ledger.Fact.SNAPSHOT_PENDING);
  }

  private void remove(String snapshot) {
    try {
      source.delete(snapshot);
    } catch (StoreException e) {
      notices.accept(
          "The snapshot "
              + source.describe(snapshot)
              + " is no longer needed, but could not be removed: "
              + e.reason());
    }
  }

  /** Removes the new snapshot if no later job can use it. Call it before the ledger is closed. */
  @Override
  public void close() {
    if (made && !isOnRecord()) {
      remove(name);
    }
  }
}
