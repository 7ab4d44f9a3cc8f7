package dev.barge.store;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts threads that never keep the JVM alive, and waits in ways that an interruption ends. */
public final class Threads {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private Threads() {}

  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, "barge-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** If the system has no thread to give, waits a while for others to end. */
  public static Thread start(String name, Runnable task) {
    return start(named(name), task);
  }

  public static Thread start(ThreadFactory factory, Runnable task) {
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < PATIENCE_NANOS
        && !Thread.currentThread().isInterrupted()) {
      Thread thread = tryToStart(factory, task);
      if (thread != null) {
        return thread;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return started(factory.newThread(task));
  }

  public static @Nullable Thread tryToStart(ThreadFactory factory, Runnable task) {
    try {
      return started(factory.newThread(task));
    } catch (OutOfMemoryError e) {
      if (ResourceBudget.shortage(e) == null) {
        throw e;
      }
      return null;
    }
  }

  private static Thread started(Thread thread) {
    thread.start();
    return thread;
  }

  /** Runs a task now and then, until the returned thread is interrupted. */
  public static Thread every(long millis, String name, Runnable task) {
    return start(
        name,
        () -> {
          try {
            while (true) {
              Thread.sleep(millis);
              task.run();
            }
          } catch (InterruptedException stopped) {
            // That is how it is ended.
          }
        });
  }

  /** Waits for a background task, and throws what it threw. */
  public static <T> T await(Future<T> future) throws StoreException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof StoreException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  /** A wait within this process. */
  public interface Blocking {
    void run() throws InterruptedException, StoreException;
  }

  /** An interruption of the wait counts as a cancellation. */
  public static boolean block(Blocking wait) throws StoreException {
    try {
      wait.run();
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    }
  }

  /** For a wait that may be cut short. Returns false if it was, and keeps the interruption. */
  public static boolean tryToBlock(Blocking wait) {
    try {
      return block(wait);
    } catch (StoreException interrupted) {
      return false;
    }
  }

  /** Gives a call that nothing else would end a thread of its own, and so much time. */
  public static <T> T within(Duration limit, String name, Callable<T> call)
      throws StoreException, ExecutionException, TimeoutException {
    FutureTask<T> task = new FutureTask<>(call);
    start(name, task);
    try {
      return task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    } finally {
      task.cancel(true);
    }
  }

  public static void sleep(long millis) throws StoreException {
    sleep(millis, System.nanoTime());
  }

  /** Returns once so long has passed since a moment. */
  public static void sleep(long millis, long sinceNanos) throws StoreException {
    long endNanos = sinceNanos + TimeUnit.MILLISECONDS.toNanos(millis);
    block(() -> TimeUnit.NANOSECONDS.sleep(endNanos - System.nanoTime()));
  }

  public static StoreException cancelled() {
    return new StoreException(StoreException.Kind.CANCELLED, "the job", "was stopped.");
  }
}
