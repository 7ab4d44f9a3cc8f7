package dev.barge.core.runtime;

import dev.barge.store.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Threads that come and go with the work. If the system refuses one, it does with those it has. */
final class ThreadPool {
  /** Short, since other pools and libraries draw on the same limit. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final ThreadFactory factory;
  private final IntSupplier maxThreads;
  private final Deque<Runnable> queue = new ArrayDeque<>();
  private final Set<Thread> threads = new HashSet<>();
  private int idle;
  private boolean closed;

  /** A task that a thread of the pool runs by itself, if it has to wait for it. */
  private final class Submitted<T> extends FutureTask<T> {
    Submitted(Callable<T> task) {
      super(task);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
      if (!isDone() && takeBack(this)) {
        run();
      }
      return super.get();
    }

    void drop() {
      setException(Threads.cancelled());
    }
  }

  ThreadPool(ThreadFactory factory, IntSupplier maxThreads) {
    this.factory = factory;
    this.maxThreads = maxThreads;
  }

  <T> Future<T> submit(Callable<T> task) {
    Submitted<T> future = new Submitted<>(task);
    execute(future);
    return future;
  }

  /** Runs a task in its turn. With no thread at all, waits for one as {@link Threads} does. */
  synchronized void execute(Runnable task) {
    if (!tryNow(task)) {
      if (threads.isEmpty()) {
        threads.add(Threads.start(factory, this::work));
      }
      queue.addLast(task);
    }
  }

  /** Takes a task only if it has a thread for it at once. */
  synchronized boolean tryNow(Runnable task) {
    if (closed) {
      throw new RejectedExecutionException("The job has ended");
    }
    if (idle > queue.size()) {
      notify();
    } else if (!grow()) {
      return false;
    }
    queue.addLast(task);
    return true;
  }

  private boolean grow() {
    Thread thread =
        threads.size() < maxThreads.getAsInt() ? Threads.tryToStart(factory, this::work) : null;
    return thread != null && threads.add(thread);
  }

  private synchronized boolean takeBack(Runnable task) {
    return threads.contains(Thread.currentThread()) && queue.remove(task);
  }

  private void work() {
    for (Runnable task = next(); task != null; task = next()) {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        // The thread goes on, since the queue may have no other.
        Thread.currentThread()
            .getUncaughtExceptionHandler()
            .uncaughtException(Thread.currentThread(), e);
      }
    }
  }

  private synchronized @Nullable Runnable next() {
    long endNanos = System.nanoTime() + IDLE_NANOS;
    idle++;
    while (queue.isEmpty() && !closed && endNanos - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, endNanos - System.nanoTime());
      } catch (InterruptedException late) {
        // It was meant for the task before.
      }
    }
    idle--;
    Thread.interrupted();
    if (queue.isEmpty()) {
      threads.remove(Thread.currentThread());
    }
    return queue.pollFirst();
  }

  /** Takes no more tasks, and lets the threads end once theirs have. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** Also drops the tasks that wait, and interrupts those that run. */
  synchronized void abandon() {
    close();
    for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
      if (task instanceof Submitted<?> waitedFor) {
        waitedFor.drop();
      }
    }
    threads.forEach(Thread::interrupt);
  }
}
