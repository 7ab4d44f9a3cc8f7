package dev.barge.core.pass;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.match.Scope;
import dev.barge.core.placement.Placement;
import dev.barge.core.remote.Cluster;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.Resources;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Traffic;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the passes of a session share. Each thing is opened by the first pass that needs it. */
public final class SessionContext implements AutoCloseable {
  final JobSpec job;
  final Callbacks callbacks;
  final Resources resources;
  final Stores sourceStores;
  final Stores targetStores;
  final RangeLocks running = new RangeLocks();

  private volatile @Nullable PassContext latest;
  private volatile @Nullable StoreException journalFailure;
  private @Nullable PairState state;
  private @Nullable Cluster cluster;

  public SessionContext(JobSpec job, Callbacks callbacks) {
    this.job = job;
    this.callbacks = callbacks;
    JobSpec.Limits limits = job.limits();
    this.resources = new Resources(job.tuning(), limits.bandwidth(), null);
    Traffic traffic = resources.traffic();
    TaskGroup tasks = resources.newGroup();
    RequestGate toSource =
        traffic.gate(
            Flow.SOURCE_REQUESTS,
            limits.sourceRequestsPerSecond(),
            count -> resources.requested(count, 0));
    RequestGate toTarget =
        traffic.gate(
            Flow.TARGET_REQUESTS,
            limits.targetRequestsPerSecond(),
            count -> resources.requested(0, count));
    this.sourceStores = new Stores(job.sourceSettings().through(toSource), tasks);
    this.targetStores = new Stores(job.targetSettings().through(toTarget), tasks);
    Set<String> warned = ConcurrentHashMap.newKeySet();
    Consumer<String> once =
        warning -> {
          if (warned.add(warning)) {
            tell(warning);
          }
        };
    sourceStores.settings().used().onWarning(once);
    targetStores.settings().used().onWarning(once);
    Features.substituteSources(job, sourceStores);
  }

  /** {@code only} says that there will be no other. */
  public PassContext newPass(Scope scope, boolean only) {
    PassContext pass = new PassContext(this, scope, only);
    latest = pass;
    return pass;
  }

  /** Tells the user at once, even before a pass has started. */
  void tell(String sentence) {
    PassLog.notice(job, sentence);
    callbacks.notice().accept(sentence);
  }

  /** For what concerns no one pass. */
  private void notice(String sentence) {
    Objects.requireNonNull(latest).notice(sentence);
  }

  /** The pair's state, which is held from here on. */
  synchronized PairState state(PassContext pass) throws StoreException {
    StoreException failure = journalFailure;
    if (failure != null) {
      throw failure;
    }
    if (state == null) {
      state = PairState.open(pass, this::notice, this::journalFailed);
    }
    return state;
  }

  private void journalFailed(StoreException reason) {
    journalFailure = reason;
    running.all().forEach(tasks -> tasks.abort(reason));
  }

  /** Null if the job names none. Refuses a job that cannot run on it. */
  synchronized @Nullable Cluster cluster(Placement placement) throws StoreException {
    ClusterOptions options = job.cluster();
    if (options != null && cluster == null) {
      cluster =
          Cluster.prepare(
              options,
              placement,
              new Cluster.Client(
                  job, resources, sourceStores, targetStores, callbacks.submitted(), this::notice));
    }
    return cluster;
  }

  /** No task may be running. */
  synchronized void stopWorkers(boolean kill) {
    if (cluster != null) {
      cluster.shutDown(kill);
    }
  }

  /** No pass may be running. */
  synchronized void closeState() {
    if (state != null) {
      state.close();
      state = null;
    }
  }

  @Override
  public void close() {
    boolean cancelled = running.close();
    stopWorkers(cancelled);
    closeState();
    resources.close();
    sourceStores.close();
    targetStores.close();
  }
}
