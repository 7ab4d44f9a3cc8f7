package dev.barge.core.pass;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.delete.MirrorGuard;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.names.Scope;
import dev.barge.core.placement.Placement;
import dev.barge.core.remote.Cluster;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.Resources;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Traffic;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.nio.file.Path;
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
  final RangeLocks ranges = new RangeLocks();

  /** What a mirror's passes have deleted since one over all names ended well. */
  volatile MirrorGuard.Loss recentLoss = new MirrorGuard.Loss();

  private final Set<PassContext> running = ConcurrentHashMap.newKeySet();
  private boolean closed;
  private volatile boolean anyStarted;
  private volatile @Nullable StoreException journalFailure;
  private @Nullable SessionState state;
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
    return new PassContext(this, scope, only);
  }

  /** Tells the user at once, even before a pass has started. */
  void tell(String sentence) {
    PassLog.notice(job, sentence);
    callbacks.notice().accept(sentence);
  }

  /** For what concerns no one pass. It waits only for the session's first start. */
  private void notice(String sentence) {
    PassContext waiting = anyStarted ? null : running.stream().findAny().orElse(null);
    if (waiting == null) {
      tell(sentence);
    } else {
      waiting.notice(sentence);
    }
  }

  void started(String description, @Nullable Path directory, @Nullable String ledger) {
    anyStarted = true;
    PassLog.started(job, description);
    callbacks.started().accept(description, directory, ledger);
  }

  /** A pass begins to run. */
  void enter(PassContext pass) throws StoreException {
    synchronized (running) {
      if (closed) {
        throw Threads.cancelled();
      }
      running.add(pass);
    }
  }

  /** A pass has ended. The last of a session that was closed meanwhile closes what is open. */
  void leave(PassContext pass) {
    ranges.release(pass.tasks);
    boolean last;
    synchronized (running) {
      last = running.remove(pass) && closed && running.isEmpty();
    }
    if (last) {
      release(/* killWorkers= */ true);
    }
  }

  /** The pair's state, which is held from here on. */
  synchronized SessionState state(PassContext pass) throws StoreException {
    StoreException failure = journalFailure;
    if (failure != null) {
      throw failure;
    }
    if (state == null) {
      state = SessionState.open(pass, this::notice, this::journalFailed);
    }
    return state;
  }

  private void journalFailed(StoreException reason) {
    journalFailure = reason;
    running.forEach(pass -> pass.tasks.abort(reason));
  }

  /**
   * Has the job's cluster run a pass's tasks. Null if it names none. Refuses a job that cannot run
   * on it.
   */
  synchronized @Nullable Cluster serve(TaskGroup pass, Placement placement) throws StoreException {
    ClusterOptions options = job.cluster();
    if (cluster != null && cluster.isSpent()) {
      cluster.shutDown(/* kill= */ true);
      cluster = null;
    }
    if (options != null && cluster == null) {
      cluster =
          Cluster.prepare(
              options,
              placement,
              new Cluster.Client(
                  job, resources, sourceStores, targetStores, callbacks.submitted(), this::tell));
    }
    if (cluster != null) {
      cluster.serve(pass);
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

  /** It waits for no pass, since a pass's own listener may call it. */
  @Override
  public void close() {
    boolean idle;
    synchronized (running) {
      idle = !closed && running.isEmpty();
      closed = true;
    }
    running.forEach(PassContext::cancel);
    if (idle) {
      release(/* killWorkers= */ false);
    }
  }

  private void release(boolean killWorkers) {
    stopWorkers(killWorkers);
    closeState();
    resources.close();
    sourceStores.close();
    targetStores.close();
  }
}
