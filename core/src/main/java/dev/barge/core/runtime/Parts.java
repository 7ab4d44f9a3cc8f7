package dev.barge.core.runtime;

import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs the parts of one file on the workers, and goes on in whichever finishes last. */
public final class Parts<T> {
  private final AtomicReferenceArray<T> results;
  private final AtomicInteger unfinished;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  /** The work on one part. It ends in one call to a callback, on any thread, and does not throw. */
  public interface Work<T> {
    void start(int index, Consumer<T> done, Consumer<Exception> failed);
  }

  /** What follows work that may end on another thread. */
  public interface Then<T> {
    void accept(T result) throws StoreException;
  }

  private Parts(int count) {
    results = new AtomicReferenceArray<>(count);
    unfinished = new AtomicInteger(count);
  }

  /**
   * Runs the parts in order, no more than {@code atOnce} at a time. After a failure those not yet
   * started are dropped.
   *
   * @param onFailure gets the first failure of a part or of {@code then}, once no part is running
   */
  public static <T> void run(
      Scheduler scheduler,
      int count,
      int atOnce,
      Work<T> work,
      Then<List<T>> then,
      Consumer<Exception> onFailure) {
    Parts<T> parts = new Parts<>(count);
    AtomicInteger taken = new AtomicInteger();
    IntConsumer task =
        new IntConsumer() {
          @Override
          public void accept(int unused) {
            int index = taken.getAndIncrement();
            parts.runOne(
                work,
                index,
                () -> {
                  if (parts.unfinished.decrementAndGet() == 0) {
                    parts.finish(then, onFailure);
                  } else if (index < count - atOnce) {
                    scheduler.submitParts(1, this);
                  }
                });
          }
        };
    if (count == 1) {
      task.accept(0);
    } else {
      scheduler.submitParts(Math.min(count, atOnce), task);
    }
  }

  private void runOne(Work<T> work, int index, Runnable ended) {
    if (failure.get() != null) {
      ended.run();
      return;
    }
    work.start(
        index,
        result -> {
          results.set(index, result);
          ended.run();
        },
        problem -> {
          failure.compareAndSet(null, problem);
          ended.run();
        });
  }

  private void finish(Then<List<T>> then, Consumer<Exception> onFailure) {
    Exception failed = failure.get();
    if (failed != null) {
      onFailure.accept(failed);
      return;
    }
    List<T> all = new ArrayList<>();
    for (int i = 0; i < results.length(); i++) {
      all.add(results.get(i));
    }
    try {
      then.accept(all);
    } catch (StoreException | RuntimeException e) {
      onFailure.accept(e);
    }
  }
}
