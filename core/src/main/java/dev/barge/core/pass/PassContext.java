package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.merging.Layout;
import dev.barge.core.merging.MergeContext;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.OwnFiles;
import dev.barge.core.placement.Placement;
import dev.barge.core.placement.Placer;
import dev.barge.core.remote.Cluster;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.core.runtime.Traffic;
import dev.barge.core.select.Filter;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.StateDirectory;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transform.StandardInput;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the parts of one running job share. */
public final class PassContext implements AutoCloseable {
  public final Job job;
  final Listener listener;
  public final Progress progress;
  public final TaskGroup tasks;
  final Lister lister;
  final Stores sourceStores;
  final Stores targetStores;

  private final OutageDetector outage = new OutageDetector();
  private final List<String> earlyNotices = new ArrayList<>();
  private volatile @Nullable StoreException hopeless;
  private boolean started;
  private @Nullable Cluster cluster;

  public PassContext(Job job, Listener listener) {
    this.job = job;
    this.listener = listener;
    this.progress = new Progress(listener::timed);
    Job.Limits limits = job.limits();
    tasks = new TaskGroup(job.tuning(), limits.bandwidth());
    // Not held back until the job has started, since this may be why it has not.
    tasks
        .retrier()
        .onLongThrottling(
            refusal ->
                listener.notice(
                    "Waiting, and trying again: " + refusal.subject() + ": " + refusal.reason()));
    lister = new Lister(tasks);
    Traffic traffic = tasks.traffic();
    sourceStores =
        new Stores(
            job.sourceSettings()
                .through(
                    traffic.gate(
                        Flow.SOURCE_REQUESTS,
                        limits.sourceRequestsPerSecond(),
                        count -> progress.requested(count, 0))),
            tasks);
    targetStores =
        new Stores(
            job.targetSettings()
                .through(
                    traffic.gate(
                        Flow.TARGET_REQUESTS,
                        limits.targetRequestsPerSecond(),
                        count -> progress.requested(0, count))),
            tasks);
    Set<String> warned = ConcurrentHashMap.newKeySet();
    Consumer<String> once =
        warning -> {
          if (warned.add(warning)) {
            listener.notice(warning);
          }
        };
    sourceStores.settings().trail().onWarning(once);
    targetStores.settings().trail().onWarning(once);
    if (job.pipe() instanceof Job.Pipe.In pipe) {
      sourceStores.substitute(
          job.sources().get(0), new StandardInput(pipe.stream(), pipe.expectedBytes()));
    }
  }

  /** Whatever deletes, merges or publishes a tree must see all that is there. */
  private boolean needsNoListing() {
    return job.kind() == Job.Kind.COPY && job.transforms().isPlain() && !job.writing().atomic();
  }

  Placement place(List<Location> sources, boolean into, Filter filter) throws StoreException {
    Placer placer =
        new Placer(
            tasks, lister, sourceStores, targetStores, filter, job.preserve(), needsNoListing());
    return RawCopies.admit(job, placer.place(sources, job.target(), into, job.contents()));
  }

  /**
   * A placement with no sources, whose counterpart is the target file or all of the target
   * directory.
   */
  Placement wholeTarget(String description) throws StoreException {
    Stores.Place place = targetStores.lookUp(job.target());
    Entry entry = place.entry();
    if (entry == null) {
      throw new StoreException(
          StoreException.Kind.NOT_FOUND,
          place.location().toString(),
          "no such file or directory. Check the path.");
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

  /**
   * Has the job's cluster, if it names one, run all tasks from now on. It starts with the first.
   */
  void engageCluster(Placement placement) throws StoreException {
    ClusterOptions options = job.cluster();
    if (options != null) {
      cluster =
          Cluster.prepare(
              options,
              placement,
              new Cluster.Client(
                  job,
                  listener,
                  tasks,
                  progress,
                  sourceStores,
                  targetStores,
                  this::notice,
                  this::giveUp));
      tasks.employ(cluster);
    }
  }

  /** No task may be running. Later ones run here. */
  void dismissCluster() {
    tasks.employ(null);
    if (cluster != null) {
      cluster.dismiss();
    }
  }

  /** Where workers that were stopped or lost since the last call may have left work files. */
  List<Ledger.Area> takeUntidyAreas(Store target) {
    String root = target.uri("");
    return cluster == null || !target.traits().realDirectories()
        ? List.of()
        : cluster.takeUntidyDirectories().stream()
            .filter(uri -> uri.startsWith(root))
            .map(uri -> new Ledger.Area(uri.substring(root.length()), false))
            .toList();
  }

  /** For a pass over a job that merges or recompresses, or whose target has merged files. */
  MergeContext pass(
      Placement placement,
      Coverage coverage,
      Lister lister,
      TargetNotes notes,
      Ledger ledger,
      Consumer<Outcome> outcomes) {
    return new MergeContext(
        job,
        placement,
        coverage,
        tasks,
        lister,
        progress,
        notes,
        new Layout(placement, tasks, notes),
        ledger,
        outcomes,
        this::notice);
  }

  void giveUp(StoreException reason) {
    hopeless = reason;
    tasks.retrier().cancel();
  }

  /** Why the job gave up, if it has. Other failures then only say that it was stopped. */
  StoreException causeOf(StoreException failure) {
    return Objects.requireNonNullElse(hopeless, failure);
  }

  /** The state directory; a dry run creates none. */
  @Nullable Path openState() throws StoreException {
    return job.dryRun()
        ? StateDirectory.find(job.stateDirectory(), job.targetSettings())
        : StateDirectory.open(job.stateDirectory(), job.targetSettings(), this::notice);
  }

  /** The job's scope, with all that the job itself writes outside it. */
  Coverage coverage(Filter filter, Placement placement, @Nullable Path state, TargetNotes notes)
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
    notes.ownBelow(placement.directory()).forEach(path -> inTarget.add(placement.target(), path));
    return new Coverage(
        filter, inSource, inTarget, job.kind() == Job.Kind.MOVE ? Filter.temporary() : null);
  }

  /** Tells the listener that the job was accepted, and then what came up before that. */
  synchronized void start(Listener.Start start) {
    if (!started) {
      started = true;
      listener.started(start);
      earlyNotices.forEach(listener::notice);
    }
  }

  synchronized void notice(String sentence) {
    if (started) {
      listener.notice(sentence);
    } else {
      earlyNotices.add(sentence);
    }
  }

  /**
   * Counts and announces an outcome, unless it is only that the job was cancelled. Returns whether
   * it did.
   */
  boolean record(Outcome outcome) {
    StoreException reason = outcome.error();
    if (reason != null && reason.kind() == StoreException.Kind.CANCELLED) {
      return false;
    }
    progress.record(outcome);
    listener.finished(outcome);
    if (reason == null) {
      outage.end();
    } else if (reason.isExpiry()) {
      giveUp(
          new StoreException(
              reason.kind(),
              "the job",
              "was stopped, since a login expired. Run again to resume."));
    } else if (reason.isOutage() && outage.isHopelessAfterFailure(System.nanoTime())) {
      giveUp(
          new StoreException(
              reason.kind(),
              "the job",
              "was given up, since every file fails. Run again once the stores answer."));
    }
    return true;
  }

  /** Waits for the work in flight, and fails if the job was stopped meanwhile. */
  void awaitIdle() throws StoreException {
    tasks.scheduler().awaitIdle();
    if (tasks.retrier().isCancelled()) {
      throw Threads.cancelled();
    }
  }

  Result end(@Nullable StoreException failure) {
    tasks.scheduler().awaitIdle();
    dismissCluster();
    StoreException stoppedBy = failure;
    if (tasks.retrier().isCancelled()) {
      stoppedBy = causeOf(Threads.cancelled());
    }
    return new Result(progress.summary(), stoppedBy);
  }

  /** Ends a job whose listings did not end. */
  Result endEarly(StoreException failure) {
    progress.targetDirectoryUnlisted();
    return end(
        failure.adding(
            job.kind() == Job.Kind.MIRROR
                ? "Not every file was tried, and nothing was deleted."
                : "Not every file was tried."));
  }

  @Override
  public void close() {
    tasks.close();
    dismissCluster();
    sourceStores.close();
    targetStores.close();
  }
}
