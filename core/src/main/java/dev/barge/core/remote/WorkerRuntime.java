package dev.barge.core.remote;

import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Resources;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Traffic;
import dev.barge.core.runtime.Tuning;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker's stores and running tasks. */
final class WorkerRuntime implements AutoCloseable {
  private static final int MAX_SHARED = 4096;

  private final Consumer<Message> sender;
  private final Secrets secrets;
  private final Resources resources;
  private final TaskGroup tasks;
  private final DelegatedStores sources;
  private final DelegatedStores targets;
  private final LongAdder sourceRequests = new LongAdder();
  private final LongAdder targetRequests = new LongAdder();
  private final Map<Long, Running> running = new ConcurrentHashMap<>();
  private final AtomicReference<Task.Size> totals = new AtomicReference<>(Task.Size.NONE);

  // Only the thread that reads assignments uses this.
  private final Map<Long, Task.Shared> shared =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  /** One task, from its assignment until its result. */
  private final class Running implements Meter {
    final AtomicLong sent = new AtomicLong();
    final List<PartTimes> times = new CopyOnWriteArrayList<>();
    private @Nullable Thread thread;
    private boolean recalled;

    @Override
    public void sent(long bytes) {
      sent.addAndGet(bytes);
    }

    @Override
    public void timed(PartTimes part) {
      times.add(part);
    }

    synchronized void begin() throws StoreException {
      if (recalled) {
        throw Threads.cancelled();
      }
      thread = Thread.currentThread();
    }

    synchronized void recall() {
      recalled = true;
      if (thread != null) {
        tasks.retrier().recall(thread);
      }
    }

    synchronized void end() {
      thread = null;
      tasks.retrier().goOn();
    }
  }

  WorkerRuntime(
      Message.Setup setup,
      LeasedLimits leasedLimits,
      ClientCalls client,
      Consumer<Message> sender,
      Secrets secrets)
      throws StoreException {
    this.sender = sender;
    this.secrets = secrets;
    this.resources =
        new Resources(Tuning.from(setup.source().shared()), setup.workerBandwidth(), leasedLimits);
    this.tasks = resources.newGroup();
    Traffic traffic = tasks.traffic();
    this.sources =
        new DelegatedStores(
            setup
                .source()
                .open(secrets, DelegatedStores.rpc(/* ofSource= */ true, client))
                .through(traffic.gate(Flow.SOURCE_REQUESTS, 0, sourceRequests::add)),
            tasks,
            client);
    this.targets =
        new DelegatedStores(
            setup
                .target()
                .open(secrets, DelegatedStores.rpc(/* ofSource= */ false, client))
                .through(traffic.gate(Flow.TARGET_REQUESTS, 0, targetRequests::add)),
            tasks,
            client);
  }

  /** Replaces a placeholder, or a shared value, with this process's own object. */
  Object resolve(Object received) throws StoreException {
    if (received instanceof Placeholder.OfStore placeholder) {
      return (placeholder.ofSource() ? sources : targets).open(placeholder);
    }
    if (received instanceof Task.Shared piece) {
      Task.Shared kept = shared.computeIfAbsent(piece.key(), key -> piece);
      if (shared.size() > MAX_SHARED) {
        shared.remove(shared.keySet().iterator().next());
      }
      return kept;
    }
    return received instanceof Placeholder.OfTaskGroup ? tasks : received;
  }

  void start(Message.Assign assignment, Consumer<Error> onCrash) {
    Running state = new Running();
    running.put(assignment.id(), state);
    tasks.submitParts(
        1,
        unused -> {
          try {
            run(assignment.id(), assignment.task(), state);
          } catch (Error e) {
            onCrash.accept(e);
          }
        });
  }

  private <R> void run(long id, Task<R> task, Running state) {
    R result = null;
    StoreException failure = null;
    try {
      state.begin();
      result = task.run(tasks, state);
      totals.accumulateAndGet(task.done(result), Task.Size::plus);
    } catch (StoreException | RuntimeException e) {
      failure = StoreException.explaining(task.uri(), e).hiding(secrets);
    } finally {
      state.end();
    }
    running.remove(id);
    sender.accept(
        new Message.Done(id, result, failure, state.sent.get(), List.copyOf(state.times)));
  }

  void recall(long id) {
    Running state = running.get(id);
    if (state != null) {
      state.recall();
    }
  }

  Message.Heartbeat heartbeat(boolean last) {
    Map<Long, Long> sent = new HashMap<>();
    running.forEach(
        (id, state) -> {
          if (state.sent.get() > 0) {
            sent.put(id, state.sent.get());
          }
        });
    return new Message.Heartbeat(
        System.nanoTime(),
        tasks.scheduler().limit(),
        sent,
        sourceRequests.sum(),
        targetRequests.sum(),
        last);
  }

  Task.Size totals() {
    return Objects.requireNonNull(totals.get());
  }

  /** Stops all tasks. */
  @Override
  public void close() {
    tasks.close();
    resources.close();
    sources.close();
    targets.close();
  }
}
