package dev.barge.core.runtime;

import dev.barge.store.Headroom;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs tasks on as many threads as the controller allows. Parts go before new files. */
public final class Scheduler implements AutoCloseable {

  private static final long TICK_MILLIS = 125;

  /** A worker that steps aside may hold something that the others wait for. */
  private static final long MAX_WAIT_FOR_TURN_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** What finishing a task counts for beside its bytes, so that tiny files have a rate too. */
  public static final long BYTES_PER_TASK = 256 * 1024;

  private final ConcurrencyController controller;
  private final int maxBacklog;
  private final ThreadPool threads;
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private final Throughput throughput = new Throughput();
  private final Thread ticker;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition roomOrIdle = lock.newCondition();
  private final Condition turn = lock.newCondition();
  private final Deque<Batch> parts = new ArrayDeque<>();
  private final Deque<Runnable> backlog = new ArrayDeque<>();

  /** Tasks started and not finished, those that have stepped aside included. */
  private int started;

  private int aside;

  /** Work that is being done elsewhere. */
  private int away;

  private int maxAway = 1;
  private int partsWaiting;
  private boolean starved;
  private @Nullable Throwable crash;

  /** A wait during which a worker leaves its place to others. */
  interface Pause {
    /** Returns whether the job was cancelled meanwhile. */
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

  Scheduler(ConcurrencyController controller, int maxBacklog, ThreadFactory factory) {
    this.threads = new ThreadPool(factory, () -> Integer.MAX_VALUE);
    this.maxBacklog = maxBacklog;
    this.controller = controller;
    this.ticker = Threads.every(TICK_MILLIS, "tuner", this::tick);
  }

  /** Queues a task for a new file, and waits while the backlog is full. */
  public void submit(Runnable task) {
    lock.lock();
    try {
      while (backlog.size() >= maxBacklog && crash == null) {
        roomOrIdle.awaitUninterruptibly();
      }
      rethrowCrash();
      backlog.addLast(task);
      dispatch();
    } finally {
      lock.unlock();
    }
  }

  /** Queues tasks 0 to {@code count - 1} for work already begun. Never waits. */
  public void submitParts(int count, IntConsumer task) {
    if (count == 0) {
      return;
    }
    lock.lock();
    try {
      parts.addLast(new Batch(count, task));
      partsWaiting += count;
      dispatch();
    } finally {
      lock.unlock();
    }
  }

  /** Counts work that goes on elsewhere as unfinished, until {@link #cameBack}. */
  public void sentAway() {
    lock.lock();
    try {
      away++;
    } finally {
      lock.unlock();
    }
  }

  /** Queues what follows work that was sent away. */
  public void cameBack(Runnable next) {
    lock.lock();
    try {
      away--;
      submitParts(1, unused -> next.run());
    } finally {
      lock.unlock();
    }
  }

  /** New files wait while this much work is away. */
  public void allowAway(int count) {
    lock.lock();
    try {
      maxAway = Math.min(count, maxBacklog);
      dispatch();
    } finally {
      lock.unlock();
    }
  }

  /** How much more work may be sent away without the client's memory growing with the job. */
  int roomAway() {
    lock.lock();
    try {
      return maxAway - away - partsWaiting;
    } finally {
      lock.unlock();
    }
  }

  /** How many tasks may run at once, for now. */
  public int limit() {
    lock.lock();
    try {
      return controller.limit();
    } finally {
      lock.unlock();
    }
  }

  /** Waits for all tasks, and for those that they queue. */
  public void awaitIdle() {
    lock.lock();
    try {
      while (started + away > 0 && crash == null) {
        roomOrIdle.awaitUninterruptibly();
      }
      rethrowCrash();
    } finally {
      lock.unlock();
    }
  }

  /** How many more streams each running task could use without going past the limit. */
  public int spareStreamsPerTask() {
    lock.lock();
    try {
      return Math.max(0, controller.limit() / Math.max(1, started) - 1);
    } finally {
      lock.unlock();
    }
  }

  void reportBytes(long count) {
    throughput.moved(count);
  }

  void reportCongestion() {
    throughput.congested();
  }

  /**
   * Runs an operation. If the process runs out of files or threads in it, fewer tasks run from then
   * on, and the failure is one to try again: for as long as other tasks may give some back.
   */
  <T> T easingShortages(String uri, Attempt.Wait<T> operation) throws StoreException {
    try {
      return operation.get();
    } catch (StoreException | RuntimeException | OutOfMemoryError e) {
      String shortage = Headroom.shortage(e);
      if (shortage == null) {
        throw e;
      }
      throw new StoreException(ranShort() ? Kind.THROTTLED : Kind.UNAVAILABLE, uri, shortage, e);
    }
  }

  /** Returns whether another task is at work. */
  private boolean ranShort() {
    lock.lock();
    try {
      controller.ranShort(started);
      return started - aside > (workers.contains(Thread.currentThread()) ? 1 : 0);
    } finally {
      lock.unlock();
    }
  }

  /** Pauses, then waits for a place under the limit, which may have dropped meanwhile. */
  void stepAside(Pause pause) throws InterruptedException {
    if (!workers.contains(Thread.currentThread())) {
      pause.await();
      return;
    }
    lock.lock();
    try {
      aside++;
      turn.signal();
    } finally {
      lock.unlock();
    }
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
      Runnable first = take();
      Runnable worker = () -> work(first);
      try {
        if (started == 0) {
          threads.execute(worker);
        } else if (!threads.tryNow(worker)) {
          parts.addFirst(new Batch(1, unused -> first.run()));
          partsWaiting++;
          controller.ranShort(started);
          return;
        }
        started++;
      } catch (OutOfMemoryError e) {
        crash = e;
        roomOrIdle.signalAll();
      }
    }
  }

  private boolean hasWork() {
    return crash == null && (!parts.isEmpty() || (!backlog.isEmpty() && away < maxAway));
  }

  private Runnable take() {
    Batch batch = parts.peekFirst();
    if (batch == null) {
      // Waking the planner only now and then saves a thread switch for each file.
      if (backlog.size() == maxBacklog / 2) {
        roomOrIdle.signalAll();
      }
      return backlog.removeFirst();
    }
    partsWaiting--;
    int index = batch.next++;
    if (batch.next == batch.count) {
      parts.removeFirst();
    }
    return () -> batch.task.accept(index);
  }

  private void work(Runnable first) {
    workers.add(Thread.currentThread());
    for (Runnable task = first; task != null; ) {
      Throwable thrown = null;
      long startNanos = System.nanoTime();
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        thrown = e;
      }
      task = finishAndTakeNext(System.nanoTime() - startNanos, thrown);
    }
    workers.remove(Thread.currentThread());
  }

  private @Nullable Runnable finishAndTakeNext(long taskNanos, @Nullable Throwable thrown) {
    lock.lock();
    try {
      if (thrown != null && crash == null) {
        crash = thrown;
      }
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
      if (started == 0 || crash != null) {
        roomOrIdle.signalAll();
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  private void rethrowCrash() {
    if (crash instanceof Error error) {
      throw error;
    }
    if (crash != null) {
      throw new IllegalStateException(crash);
    }
  }

  private void tick() {
    lock.lock();
    try {
      if (throughput.isOverdue()) {
        adjust();
      }
    } finally {
      lock.unlock();
    }
  }

  private void adjust() {
    controller.observe(throughput.end(!starved && hasWork()));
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
