package dev.barge.core.runtime;

import dev.barge.store.ResourceBudget;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on as many threads as the controller allows. Each pass has a queue, and the queues
 * take turns. Within one, parts go before new files.
 */
public final class Scheduler implements AutoCloseable {
  private static final long TICK_MILLIS = 125;

  /** A worker that steps aside may hold something that the others wait for. */
  private static final long MAX_WAIT_FOR_TURN_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final ConcurrencyController controller;
  private final int maxBacklog;
  private final ThreadPool threads;
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private final Throughput throughput = new Throughput();
  private final ProcessorLoad load = new ProcessorLoad();
  private final Thread ticker;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition roomOrIdle = lock.newCondition();
  private final Condition turn = lock.newCondition();

  /** Those that have unfinished work, with the one whose turn is next first. */
  private final Deque<Queue> queues = new ArrayDeque<>();

  /** New files that wait, in all queues together. */
  private int backlog;

  /** Tasks started and not finished, those that have stepped aside included. */
  private int started;

  private int aside;
  private int maxRemote = 1;
  private boolean starved;
  private volatile boolean busy;

  /** A wait during which a worker leaves its place to others. */
  interface Pause {
    /** Returns whether the pass was cancelled meanwhile. */
    boolean await() throws InterruptedException;
  }

  /** Tasks that are made only as they start, since a file can have very many parts. */
  private static final class Batch {
    final int count;
    final IntConsumer task;
    int next;

    Batch(int count, IntConsumer task) {
      this.count = count;
      this.task = task;
    }
  }

  private record Taken(Queue queue, Runnable task) {}

  /** One pass's tasks. If one throws, the rest are dropped, and the owner gets the error. */
  public final class Queue {
    private final Deque<Batch> parts = new ArrayDeque<>();
    private final Deque<Runnable> files = new ArrayDeque<>();
    private int partsWaiting;

    /** Work that is being done elsewhere. */
    private int remote;

    /** Tasks that wait, or run here or elsewhere. */
    private int unfinished;

    private @Nullable Throwable crash;

    private Queue() {}

    /** Waits while the backlog is full, unless others have filled all of it. */
    void submit(Runnable task) {
      locked(
          () -> {
            while (backlog >= maxBacklog && !files.isEmpty()) {
              roomOrIdle.awaitUninterruptibly();
            }
            rethrowCrash();
            files.addLast(task);
            backlog++;
            count(1);
            dispatch();
          });
    }

    void submitParts(int count, IntConsumer task) {
      locked(
          () -> {
            if (count > 0 && crash == null) {
              parts.addLast(new Batch(count, task));
              partsWaiting += count;
              count(count);
              dispatch();
            }
          });
    }

    /** Counts work that goes on elsewhere as unfinished, until {@link #remoteWorkEnded}. */
    public void remoteWorkSent() {
      locked(
          () -> {
            remote++;
            count(1);
          });
    }

    /** Queues what follows such work. */
    public void remoteWorkEnded(Runnable next) {
      locked(
          () -> {
            remote--;
            submitParts(1, unused -> next.run());
            count(-1);
          });
    }

    public boolean hasRemoteWork() {
      return reading(() -> remote) > 0;
    }

    /** How much more work may go to workers while the client's memory stays flat. */
    int roomForRemoteWork() {
      return reading(() -> maxRemote - remote - partsWaiting);
    }

    /** Waits for all tasks, and for those that they queue. */
    public void awaitIdle() {
      locked(
          () -> {
            while (unfinished > 0 && crash == null) {
              roomOrIdle.awaitUninterruptibly();
            }
            rethrowCrash();
          });
    }

    private void count(int change) {
      if (unfinished == 0) {
        queues.addLast(this);
      }
      unfinished += change;
      if (unfinished == 0) {
        queues.remove(this);
        roomOrIdle.signalAll();
      }
    }

    private boolean hasWork() {
      return !parts.isEmpty() || (!files.isEmpty() && remote < maxRemote);
    }

    private Runnable take() {
      Batch batch = parts.peekFirst();
      if (batch == null) {
        // Waking the walk only now and then saves a thread switch for each file.
        if (backlog-- == maxBacklog / 2 || (files.size() == 1 && queues.size() > 1)) {
          roomOrIdle.signalAll();
        }
        return files.removeFirst();
      }
      partsWaiting--;
      int index = batch.next++;
      if (batch.next == batch.count) {
        parts.removeFirst();
      }
      return () -> batch.task.accept(index);
    }

    private void finished(@Nullable Throwable thrown) {
      int dropped = 0;
      if (thrown != null && crash == null) {
        crash = thrown;
        dropped = files.size() + partsWaiting;
        backlog -= files.size();
        partsWaiting = 0;
        files.clear();
        parts.clear();
        roomOrIdle.signalAll();
      }
      count(-1 - dropped);
    }

    private void rethrowCrash() {
      if (crash instanceof Error error) {
        throw error;
      }
      if (crash != null) {
        throw new IllegalStateException(crash);
      }
    }
  }

  Scheduler(ConcurrencyController controller, int maxBacklog, ThreadFactory factory) {
    this.threads = new ThreadPool(factory, () -> Integer.MAX_VALUE);
    this.maxBacklog = maxBacklog;
    this.controller = controller;
    this.ticker = Threads.every(TICK_MILLIS, "tuner", this::tick);
  }

  void reportBytes(long count) {
    throughput.moved(count);
  }

  void reportCongestion() {
    throughput.congested();
  }

  Queue newQueue() {
    return new Queue();
  }

  private void locked(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      lock.unlock();
    }
  }

  private <T> T reading(Supplier<T> value) {
    lock.lock();
    try {
      return value.get();
    } finally {
      lock.unlock();
    }
  }

  /** A pass's new files wait while this much of its work is with workers. */
  public void limitRemoteWork(int count) {
    locked(
        () -> {
          maxRemote = Math.min(count, maxBacklog);
          dispatch();
        });
  }

  /** How many tasks may run at once, for now. */
  public int limit() {
    return reading(controller::limit);
  }

  /**
   * How many more streams each running task could use without going past the limit. None while the
   * processors are what holds it back.
   */
  public int spareStreamsPerTask() {
    return busy ? 0 : reading(() -> Math.max(0, controller.limit() / Math.max(1, started) - 1));
  }

  /**
   * Runs an operation. If the process runs out of files or threads in it, fewer tasks run from then
   * on, and the failure is one to try again: for as long as other tasks may give some back.
   */
  <T> T easingShortages(String uri, StoreCall<T> operation) throws StoreException {
    try {
      return operation.run();
    } catch (StoreException | RuntimeException | OutOfMemoryError e) {
      String shortage = ResourceBudget.shortage(e);
      if (shortage == null) {
        throw e;
      }
      throw new StoreException(
          reading(this::ranShort) ? StoreException.Kind.THROTTLED : StoreException.Kind.UNAVAILABLE,
          uri,
          shortage,
          e);
    }
  }

  /** Returns whether another task is at work. */
  private boolean ranShort() {
    controller.ranShort(started);
    return started - aside > (workers.contains(Thread.currentThread()) ? 1 : 0);
  }

  /** Pauses, then waits for a place under the limit, which may have dropped meanwhile. */
  void stepAside(Pause pause) throws InterruptedException {
    if (!workers.contains(Thread.currentThread())) {
      pause.await();
      return;
    }
    locked(
        () -> {
          aside++;
          turn.signal();
        });
    boolean cancelled = true;
    try {
      cancelled = pause.await();
    } finally {
      takeTurn(cancelled ? 0 : MAX_WAIT_FOR_TURN_NANOS);
    }
  }

  private void takeTurn(long maxWaitNanos) throws InterruptedException {
    lock.lock();
    try {
      long left = maxWaitNanos;
      while (started - aside >= controller.limit() && left > 0) {
        left = turn.awaitNanos(left);
      }
    } finally {
      aside--;
      lock.unlock();
    }
  }

  private void dispatch() {
    while (started < controller.limit() && hasWork()) {
      Taken first = take();
      Runnable worker = () -> work(first);
      try {
        if (started == 0) {
          threads.execute(worker);
        } else if (!threads.tryNow(worker)) {
          first.queue().parts.addFirst(new Batch(1, unused -> first.task().run()));
          first.queue().partsWaiting++;
          controller.ranShort(started);
          return;
        }
        started++;
      } catch (OutOfMemoryError e) {
        first.queue().finished(e);
      }
    }
  }

  private boolean hasWork() {
    for (Queue queue : queues) {
      if (queue.hasWork()) {
        return true;
      }
    }
    return false;
  }

  /** There must be work. */
  private Taken take() {
    while (true) {
      Queue queue = queues.removeFirst();
      queues.addLast(queue);
      if (queue.hasWork()) {
        return new Taken(queue, queue.take());
      }
    }
  }

  private void work(Taken first) {
    workers.add(Thread.currentThread());
    for (Taken next = first; next != null; ) {
      Throwable thrown = null;
      long startNanos = System.nanoTime();
      try {
        next.task().run();
      } catch (RuntimeException | Error e) {
        thrown = e;
      }
      next = finishAndTakeNext(next.queue(), System.nanoTime() - startNanos, thrown);
    }
    workers.remove(Thread.currentThread());
  }

  private @Nullable Taken finishAndTakeNext(
      Queue queue, long taskNanos, @Nullable Throwable thrown) {
    lock.lock();
    try {
      queue.finished(thrown);
      throughput.completed(taskNanos);
      if (throughput.endsRound(controller.limit())) {
        adjust();
      }
      if (started <= controller.limit() && hasWork()) {
        return take();
      }
      starved |= !hasWork();
      started--;
      turn.signal();
      return null;
    } finally {
      lock.unlock();
    }
  }

  private void tick() {
    busy = load.isBusy();
    locked(
        () -> {
          if (throughput.isOverdue()) {
            adjust();
          }
        });
  }

  private void adjust() {
    controller.observe(throughput.end(!starved && hasWork(), busy));
    starved = !hasWork();
    turn.signalAll();
    dispatch();
  }

  @Override
  public void close() {
    ticker.interrupt();
    threads.close();
  }
}
