package dev.barge.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.barge.store.StoreException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulerTest {
  private static Scheduler limitedTo(int tasks) {
    return new Scheduler(new ConcurrencyController(() -> tasks), 4096, Threads.named("test"));
  }

  @Test
  void runsEveryTaskOfALongPlanWithinTheLimit() {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger peak = new AtomicInteger();
    AtomicInteger done = new AtomicInteger();
    try (Scheduler scheduler = limitedTo(3)) {
      for (int i = 0; i < 20_000; i++) {
        scheduler.submit(
            () ->
                scheduler.submitParts(
                    2,
                    index -> {
                      peak.accumulateAndGet(running.incrementAndGet(), Math::max);
                      done.incrementAndGet();
                      running.decrementAndGet();
                    }));
      }
      scheduler.awaitIdle();
    }
    assertThat(done).hasValue(40_000);
    assertThat(peak.get()).isBetween(1, 3);
  }

  @Test
  void partsGoBeforeNewFiles() {
    List<String> order = new CopyOnWriteArrayList<>();
    try (Scheduler scheduler = limitedTo(1)) {
      scheduler.submit(
          () -> {
            scheduler.submit(() -> order.add("file"));
            scheduler.submitParts(2, index -> order.add("part " + index));
          });
      scheduler.awaitIdle();
    }
    assertThat(order).containsExactly("part 0", "part 1", "file");
  }

  /** Refuses a thread in the words of Java, while so many are alive. */
  private static ThreadFactory allowing(int threads) {
    Semaphore free = new Semaphore(threads);
    return task -> {
      if (!free.tryAcquire()) {
        throw new OutOfMemoryError("unable to create native thread: possibly out of memory");
      }
      return new Thread(
          () -> {
            task.run();
            free.release();
          });
    };
  }

  @Test
  void everyTaskRunsOnTheThreadsThatCanBeHad() {
    AtomicInteger done = new AtomicInteger();
    try (Scheduler scheduler =
        new Scheduler(new ConcurrencyController(() -> 64), 16, allowing(2))) {
      for (int i = 0; i < 200; i++) {
        scheduler.submit(() -> scheduler.submitParts(10, index -> done.incrementAndGet()));
      }
      scheduler.awaitIdle();
    }
    assertThat(done).hasValue(2000);
  }

  @Test
  void aPoolOfOneThreadRunsWhatItsTaskWaitsFor() throws Exception {
    ThreadPool pool = new ThreadPool(allowing(1), () -> 32);

    assertThat(pool.submit(() -> pool.submit(() -> "inner").get()).get()).isEqualTo("inner");
    pool.close();
  }

  @Test
  void nobodyWaitsForATaskThatWasDropped() {
    ThreadPool pool = new ThreadPool(allowing(1), () -> 1);
    pool.execute(
        () ->
            assertThatThrownBy(new Semaphore(0)::acquire).isInstanceOf(InterruptedException.class));
    Future<String> queued = pool.submit(() -> "never");

    pool.abandon();

    assertThat(queued).isDone();
    assertThat(catchThrowable(() -> Threads.await(queued))).isInstanceOf(StoreException.class);
  }

  @Test
  void runningOutOfFilesIsTriedAgainAndWithFewerTasks() {
    AtomicInteger tries = new AtomicInteger();
    List<String> failures = new CopyOnWriteArrayList<>();
    try (TaskGroup tasks = new TaskGroup(new Tuning(Duration.ofMinutes(1), 2, 8, 1 << 20))) {
      Retrier.Action open =
          attempt -> {
            tries.incrementAndGet();
            throw new StoreException(
                StoreException.Kind.FAILED,
                "f",
                "failed.",
                new FileSystemException("f", null, "Too many open files"));
          };
      tasks
          .scheduler()
          .submit(
              () ->
                  failures.add(catchThrowable(() -> tasks.retrier().run("f", open)).getMessage()));
      tasks.scheduler().awaitIdle();

      assertThat(tasks.scheduler().limit()).isEqualTo(1);
    }
    assertThat(tries).hasValue(2);
    assertThat(failures).singleElement().asString().contains("too many open files", "ulimit -n");
  }

  @Test
  void emptyBatchRunsNothing() {
    AtomicInteger ran = new AtomicInteger();
    try (Scheduler scheduler = limitedTo(1)) {
      scheduler.submitParts(0, index -> ran.incrementAndGet());
      scheduler.awaitIdle();
    }
    assertThat(ran).hasValue(0);
  }

  @Test
  void crashReachesThePlanner() {
    try (Scheduler scheduler = limitedTo(1)) {
      scheduler.submit(
          () -> {
            throw new OutOfMemoryError("simulated");
          });
      assertThatThrownBy(scheduler::awaitIdle).isInstanceOf(OutOfMemoryError.class);
    }
  }
}
