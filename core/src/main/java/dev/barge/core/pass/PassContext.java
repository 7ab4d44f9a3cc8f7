package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Scope;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.OwnFiles;
import dev.barge.core.placement.Placement;
import dev.barge.core.placement.Placer;
import dev.barge.core.remote.Cluster;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.select.Filter;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.StateDirectory;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the parts of one pass share. */
public final class PassContext {
  final SessionContext session;
  final JobSpec job;
  final Scope scope;
  final Progress progress;
  final TaskGroup tasks;
  final Lister lister;
  final Stores sourceStores;
  final Stores targetStores;
  final Features features = new Features(this);

  private final boolean isOnlyPass;
  private final OutageDetector outage = new OutageDetector();
  private final List<String> earlyNotices = new ArrayList<>();
  private boolean started;
  private @Nullable Ledger ledger;
  private @Nullable TargetNotes notes;
  private @Nullable Cluster cluster;

  PassContext(SessionContext session, Scope scope, boolean isOnlyPass) {
    this.session = session;
    this.job = session.job;
    this.scope = GivenScope.withCommittedData(scope, Features.COMMIT_ORDER);
    this.isOnlyPass = isOnlyPass;
    this.progress = new Progress(session.callbacks.timed());
    this.tasks = session.resources.newGroup(progress);
    this.lister = new Lister(tasks);
    this.sourceStores = session.sourceStores.usedBy(tasks);
    this.targetStores = session.targetStores.usedBy(tasks);
    // Not held back until the pass has started, since this may be why it has not.
    tasks
        .retrier()
        .onLongThrottling(
            refusal -> session.tell("Waiting, and trying again: " + refusal.getMessage()));
  }

  /**
   * Runs the pass. Returns why not all of it was even tried, if so.
   *
   * @throws StoreException if it is refused
   */
  public @Nullable StoreException run() throws StoreException {
    try {
      session.enter(this);
      session.ranges.take(tasks, features.rangeToLock());
      StoreException stoppedBy;
      if (job.kind() == JobSpec.Kind.VERIFY) {
        stoppedBy = new VerifyPass(this).run();
      } else if (job.pipe() instanceof JobSpec.Pipe.Out pipe) {
        stoppedBy = PipePass.run(this, pipe.stream());
      } else {
        stoppedBy = CopyPass.run(this);
      }
      PassLog.ended(job, summary(), stoppedBy);
      return stoppedBy;
    } catch (StoreException e) {
      throw tasks.causeOf(e);
    } finally {
      try {
        release();
      } finally {
        session.leave(this);
      }
    }
  }

  private void release() {
    releaseWorkers();
    tasks.close();
    sourceStores.closeReadOnly();
    targetStores.closeReadOnly();
    if (notes != null) {
      notes.close();
    }
    if (isOnlyPass) {
      session.closeState();
    }
  }

  public Summary summary() {
    return progress.summary();
  }

  public void cancel() {
    tasks.retrier().cancel();
  }

  SessionState state() throws StoreException {
    return session.state(this);
  }

  /** The pair's, which is opened when first needed. */
  Ledger ledger() throws StoreException {
    if (ledger == null) {
      ledger = state().ledger.forPass();
    }
    return ledger;
  }

  /** A dry run creates none. */
  @Nullable Path openStateDirectory() throws StoreException {
    return job.dryRun()
        ? StateDirectory.find(job.stateDirectory(), job.targetSettings())
        : StateDirectory.open(job.stateDirectory(), job.targetSettings(), this::notice);
  }

  /** Call it once. They are closed with the pass. */
  TargetNotes openNotes(@Nullable Path state, Store target) throws StoreException {
    notes =
        TargetNotes.open(
            state, target, job.dryRun() && job.kind() != JobSpec.Kind.VERIFY, this::notice);
    return notes;
  }

  Placement place(List<Location> sources, boolean into, Filter filter) throws StoreException {
    // Whatever deletes, merges or publishes a tree must see all that is there.
    boolean needsNoListing = job.kind() == JobSpec.Kind.COPY && !features.needsWholeTree();
    Placer placer =
        new Placer(
            tasks, lister, sourceStores, targetStores, filter, job.preserve(), needsNoListing);
    return RawCopies.admit(job, placer.place(sources, job.target(), into, job.contents()));
  }

  /**
   * A placement with no sources, whose counterpart is the target file or all of the target
   * directory.
   */
  Placement wholeTarget(String description) throws StoreException {
    Stores.Lookup place = targetStores.lookUp(job.target());
    Entry entry = place.entry();
    if (entry == null) {
      throw StoreException.notFound(
          place.location().toString(), "no such file or directory. Check the path.");
    }
    boolean isDirectory = entry.isDirectory();
    Tree tree =
        new Tree(
            place.store(),
            entry,
            isDirectory ? "" : Names.last(entry.path()),
            job.filter().inTarget());
    return new Placement(
        place.store(),
        isDirectory ? entry.path() : Names.parent(entry.path()),
        isDirectory ? entry : null,
        List.of(),
        List.of(tree),
        isDirectory,
        description);
  }

  /** Which files the pass is about, with all that the job itself writes left out. */
  Coverage coverage(Filter filter, Placement placement, @Nullable Path state, TargetNotes onTarget)
      throws StoreException {
    List<Location> own = new ArrayList<>();
    job.ownFiles().forEach(file -> own.add(Location.local(file.toString())));
    Optional.ofNullable(job.manifest()).ifPresent(own::add);
    Optional.ofNullable(job.backupDirectory())
        .ifPresent(location -> own.add(location.asDirectory()));
    OwnFiles inSource = new OwnFiles();
    OwnFiles inTarget = new OwnFiles();
    for (Location location : own) {
      Store store = targetStores.open(location);
      String resolved = store.resolve(location.path());
      String path = location.endsInSlash() ? Names.asDirectory(resolved) : resolved;
      inSource.add(store, path);
      inTarget.add(store, path);
    }
    if (state != null) {
      Store disk = targetStores.open(Location.local(state.toString()));
      String directory = Names.asDirectory(disk.resolve(state.toString()));
      inSource.add(disk, directory, StateDirectory::isOwn);
      inTarget.add(disk, directory, StateDirectory::isOwn);
    }
    onTarget
        .ownBelow(placement.directory())
        .forEach(path -> inTarget.add(placement.target(), path));
    return new Coverage(
        filter, inSource, inTarget, job.kind() == JobSpec.Kind.MOVE ? Filter.temporary() : null);
  }

  /** Has the job's cluster, if it names one, run all tasks from now on. */
  void useWorkers(Placement placement) throws StoreException {
    cluster = session.serve(tasks, placement);
  }

  /** No task may be running. Later ones run here. */
  void releaseWorkers() {
    if (cluster != null) {
      cluster.release(tasks);
    }
    if (isOnlyPass) {
      session.stopWorkers(/* kill= */ tasks.isCancelled());
    }
  }

  /** Where workers that were stopped or lost since the last call may have left work files. */
  List<Journal.Area> takeUntidyAreas(Store target) {
    String root = target.uri("");
    return cluster == null || !target.traits().realDirectories()
        ? List.of()
        : cluster.takeUntidyDirectories().stream()
            .filter(uri -> uri.startsWith(root))
            .map(uri -> new Journal.Area(uri.substring(root.length()), false))
            .toList();
  }

  /**
   * Tells the listener that the pass was accepted, unless it has been told, and then what came up
   * before that.
   */
  synchronized void start(String description, @Nullable Path state, @Nullable String ledgerName) {
    if (!started) {
      started = true;
      session.started(description, state, ledgerName);
      earlyNotices.forEach(session::tell);
    }
  }

  synchronized void notice(String sentence) {
    if (started) {
      session.tell(sentence);
    } else {
      earlyNotices.add(sentence);
    }
  }

  /**
   * Counts and announces an outcome, unless it is only that the pass was cancelled. Returns whether
   * it did.
   */
  boolean record(Outcome outcome) {
    StoreException reason = outcome.error();
    if (reason != null && reason.isCancelled()) {
      return false;
    }
    progress.record(outcome);
    PassLog.finished(job, outcome);
    session.callbacks.finished().accept(outcome);
    if (reason == null) {
      outage.end();
    } else if (reason.isExpiry()) {
      tasks.abort(
          new StoreException(
              reason.kind(),
              "the job",
              "was stopped, since a login expired. Run again to resume."));
    } else if (reason.isOutage() && outage.isHopelessAfterFailure(System.nanoTime())) {
      tasks.abort(
          new StoreException(
              reason.kind(),
              "the job",
              "was given up, since every file fails. Run again once the stores answer."));
    }
    return true;
  }

  /** Waits for the work in flight. Returns why the pass was stopped, or else the failure. */
  @Nullable StoreException end(@Nullable StoreException failure) {
    tasks.queue().awaitIdle();
    releaseWorkers();
    if (ledger != null) {
      ledger.journal().commit();
    }
    return tasks.isCancelled() ? tasks.causeOf(Threads.cancelled()) : failure;
  }

  /** Ends a pass whose listings did not end. */
  @Nullable StoreException endEarly(StoreException failure) {
    progress.targetDirectoryUnlisted();
    return end(
        failure.adding(
            job.kind() == JobSpec.Kind.MIRROR
                ? "Not every file was tried, and nothing was deleted."
                : "Not every file was tried."));
  }
}
