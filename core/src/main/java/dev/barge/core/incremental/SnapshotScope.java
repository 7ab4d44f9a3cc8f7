package dev.barge.core.incremental;

import dev.barge.core.job.JobSpec;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.state.Journal;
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
 * Narrows a pass to what changed since the last snapshot, and looks after the new one until it is
 * on record or removed.
 *
 * <p>Before the target is touched, the names to look at go into the journal along with the new
 * snapshot, and they stay there until all have been tried. So a kill at any point leaves a record
 * that is true, and no earlier snapshot has to be kept for it.
 */
public final class SnapshotScope implements ScopeSource {
  /** With more, what they have grown by goes unexplained, and the next job compares everything. */
  private static final int MAX_OPEN_FILES = 10_000;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The snapshots that Barge makes. The group is the owner. */
  private static final Pattern OWN = Pattern.compile("barge-([0-9a-f]{16})-\\d{8}-\\d{6}\\.\\d{3}");

  private final JobSpec job;
  private final SnapshotOptions options;
  private final TaskGroup tasks;
  private final SnapshotSource source;
  private final Ledger ledger;
  private final Progress progress;
  private final Consumer<String> notices;

  /** By name below the source, the sizes that they were listed with. */
  private final Map<String, Long> openFiles = new ConcurrentHashMap<>();

  private Map<String, Long> existing = Map.of();
  private String name = Snapshots.NOW;
  private @Nullable Placement placement;
  private long bytes = Baseline.UNKNOWN;
  private @Nullable ChangeFinder finder;
  private boolean made;
  private boolean begun;

  public SnapshotScope(
      JobSpec job,
      TaskGroup tasks,
      SnapshotSource source,
      Ledger ledger,
      Progress progress,
      Consumer<String> notices) {
    this.progress = progress;
    this.job = job;
    this.options = Objects.requireNonNull(job.snapshot());
    this.tasks = tasks;
    this.source = source;
    this.ledger = ledger;
    this.notices = notices;
  }

  /** Takes the snapshot, unless one is named. */
  @Override
  public List<Location> sources(List<Location> live) throws StoreException {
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
      return live;
    }
    notices.accept(
        "Reading the " + (made ? "new " : "") + "snapshot " + source.describe(name) + ".");
    return List.of(source.open(name, existing));
  }

  @Override
  public Selection narrow(Placement placement, TargetNotes notes) throws StoreException {
    // First, so that any file that grows in it from here on shows in the next job.
    if (!job.dryRun() && !options.trustsReport()) {
      bytes = source.bytes(name);
    }
    this.placement = placement;
    finder = new ChangeFinder(job, tasks, source, ledger, placement);
    String obstacle = finder.find(name, existing, notes);
    notices.accept(
        obstacle != null
            ? "Comparing everything, since " + obstacle
            : "Looking only at what changed since "
                + finder.since()
                + ", and at what earlier runs left undone.");
    if (isNarrowed()) {
      progress.targetDirectoryUnlisted();
    }
    return finder.selection();
  }

  @Override
  public boolean completesJob() {
    return true;
  }

  @Override
  public boolean isFrozen() {
    return true;
  }

  private ChangeFinder finder() {
    return Objects.requireNonNull(finder);
  }

  private boolean isNarrowed() {
    return finder().selection() != Selection.ALL;
  }

  /** The files and directories that a renamed file can have come from. */
  public List<String> changedTrees() {
    return isNarrowed() ? finder().changed().trees() : List.of("");
  }

  @Override
  public boolean sourceHasFiles() {
    return finder().sourceHasFiles();
  }

  @Override
  public boolean holdsMore(String directory) throws StoreException {
    return finder().holdsMore(directory);
  }

  @Override
  public void begin(Journal journal, boolean transformsTree) throws StoreException {
    if ((begun && !transformsTree) || job.dryRun()) {
      return;
    }
    List<String> pending = isNarrowed() ? List.copyOf(finder().changed().all()) : List.of("");
    pending.forEach(changed -> journal.putSoon(Baseline.PENDING, changed, true));
    journal.forgetAll(Baseline.OPEN);
    journal.put(
        Baseline.FACT,
        "",
        new Baseline(
            name,
            Objects.requireNonNull(existing.get(name)),
            bytes,
            transformsTree ? Baseline.TRANSFORMED : Baseline.optionsOf(job)));
    // If the journal has failed, it still names one of these.
    tasks.requireGoingOn();
    begun = true;
    for (String old : existing.keySet()) {
      Matcher own = OWN.matcher(old);
      if (own.matches() && own.group(1).equals(ledger.owner()) && !old.equals(name)) {
        remove(old);
      }
    }
  }

  @Override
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
          outcome.name().substring(whole.sources().get(0).name().length()), outcome.size());
    }
    // In a bucket, a look at the failed name would not meet an object that is in its way.
    String failed = outcome.name();
    for (int slash = failed.indexOf('/'); slash > 0; slash = failed.indexOf('/', slash + 1)) {
      String above = failed.substring(0, slash);
      if (error.subject().equals(whole.target().uri(whole.directory() + above))) {
        ledger.failures().add(above);
      }
    }
  }

  @Override
  public void allTried() {
    openFiles.forEach((file, size) -> ledger.journal().putSoon(Baseline.OPEN, file, size));
    ledger.journal().forgetAll(Baseline.PENDING);
  }

  private void remove(String snapshot) {
    try {
      source.delete(snapshot);
    } catch (StoreException e) {
      notices.accept(
          "The snapshot %s is no longer needed, but could not be removed: %s"
              .formatted(source.describe(snapshot), e.reason()));
    }
  }

  /** Removes the new snapshot if no later job can use it. Call it before the ledger is closed. */
  @Override
  public void close() {
    Baseline recorded = ledger.journal().get(Baseline.FACT);
    if (made && (recorded == null || !recorded.name().equals(name))) {
      remove(name);
    }
  }
}
