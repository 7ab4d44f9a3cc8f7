package dev.barge.core.runtime;

import dev.barge.store.StoreException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the parts of one file on the workers, and goes on in whichever finishes last. */
public final class Parts<T> {
  private final TaskGroup tasks;
  private final Work<T> work;
  private final int atOnce;
  private final AtomicReferenceArray<T> results;
  private final AtomicInteger taken = new AtomicInteger();
  private final AtomicInteger unfinished;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Promise<List<T>> all = new Promise<>();

  /** The work on one part. */
  public interface Work<T> {
    Promise<T> start(int index) throws StoreException;
  }

  private Parts(TaskGroup tasks, int count, int atOnce, Work<T> work) {
    this.tasks = tasks;
    this.work = work;
    this.atOnce = atOnce;
    this.results = new AtomicReferenceArray<>(count);
    this.unfinished = new AtomicInteger(count);
  }

  /**
   * Runs the parts in order, no more than {@code atOnce} at a time. After a failure those not yet
   * started are dropped, and the first failure is passed on once no part is running.
   */
  public static <T> Promise<List<T>> run(TaskGroup tasks, int count, int atOnce, Work<T> work) {
    Parts<T> parts = new Parts<>(tasks, count, atOnce, work);
    if (count == 1) {
      parts.runNext();
    } else {
      tasks.submitParts(Math.min(count, atOnce), unused -> parts.runNext());
    }
    return parts.all;
  }

  private void runNext() {
    int index = taken.getAndIncrement();
    if (failure.get() != null) {
      ended(index);
      return;
    }
    Promise.start(() -> work.start(index))
        .whenDone(
            result -> {
              results.set(index, result);
              ended(index);
            },
            problem -> {
              failure.compareAndSet(null, problem);
              ended(index);
            });
  }

  private void ended(int index) {
    if (unfinished.decrementAndGet() > 0) {
      if (index < results.length() - atOnce) {
        tasks.submitParts(1, unused -> runNext());
      }
      return;
    }
    Exception failed = failure.get();
    if (failed != null) {
      all.fail(failed);
    } else {
      all.complete(IntStream.range(0, results.length()).mapToObj(results::get).toList());
    }
  }
}
