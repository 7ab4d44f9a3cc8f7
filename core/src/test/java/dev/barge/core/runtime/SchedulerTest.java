package dev.barge.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.barge.store.StoreException;
import dev.barge.store.Threads;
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
      Scheduler.Queue queue = scheduler.newQueue();
      for (int i = 0; i < 20_000; i++) {
        queue.submit(
            () ->
                queue.submitParts(
                    2,
                    index -> {
                      peak.accumulateAndGet(running.incrementAndGet(), Math::max);
                      done.incrementAndGet();
                      running.decrementAndGet();
                    }));
      }
      queue.awaitIdle();
    }
    assertThat(done).hasValue(40_000);
    assertThat(peak.get()).isBetween(1, 3);
  }

  @Test
  void partsGoBeforeNewFiles() {
    List<String> order = new CopyOnWriteArrayList<>();
    try (Scheduler scheduler = limitedTo(1)) {
      Scheduler.Queue queue = scheduler.newQueue();
      queue.submit(
          () -> {
            queue.submit(() -> order.add("file"));
            queue.submitParts(2, index -> order.add("part " + index));
          });
      queue.awaitIdle();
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
      Scheduler.Queue queue = scheduler.newQueue();
      for (int i = 0; i < 200; i++) {
        queue.submit(() -> queue.submitParts(10, index -> done.incrementAndGet()));
      }
      queue.awaitIdle();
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
  void runningOutOfFilesIsTriedAgainAndWithFewerTasks() throws StoreException {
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
      tasks.submit(
          () -> failures.add(catchThrowable(() -> tasks.retrier().run("f", open)).getMessage()));
      tasks.queue().awaitIdle();

      assertThat(tasks.scheduler().limit()).isEqualTo(1);
    }
    assertThat(tries).hasValue(2);
    assertThat(failures).singleElement().asString().contains("too many open files", "ulimit -n");
  }

  @Test
  void emptyBatchRunsNothing() {
    AtomicInteger ran = new AtomicInteger();
    try (Scheduler scheduler = limitedTo(1)) {
      Scheduler.Queue queue = scheduler.newQueue();
      queue.submitParts(0, index -> ran.incrementAndGet());
      queue.awaitIdle();
    }
    assertThat(ran).hasValue(0);
  }

  @Test
  void crashReachesThePlanner() {
    try (Scheduler scheduler = limitedTo(1)) {
      Scheduler.Queue queue = scheduler.newQueue();
      queue.submit(
          () -> {
            throw new OutOfMemoryError("simulated");
          });
      assertThatThrownBy(queue::awaitIdle).isInstanceOf(OutOfMemoryError.class);
    }
  }

  @Test
  void queuesTakeTurns() {
    List<String> order = new CopyOnWriteArrayList<>();
    try (Scheduler scheduler = limitedTo(1)) {
      Scheduler.Queue busy = scheduler.newQueue();
      Scheduler.Queue late = scheduler.newQueue();
      busy.submit(
          () -> {
            busy.submitParts(100, index -> order.add("busy"));
            late.submit(() -> order.add("late"));
          });
      busy.awaitIdle();
      late.awaitIdle();
    }
    assertThat(order).hasSize(101);
    assertThat(order.indexOf("late")).isLessThan(2);
  }

  @Test
  void aCrashDropsOnlyTheTasksOfItsOwnQueue() {
    AtomicInteger ran = new AtomicInteger();
    try (Scheduler scheduler = limitedTo(1)) {
      Scheduler.Queue broken = scheduler.newQueue();
      Scheduler.Queue sound = scheduler.newQueue();
      broken.submit(
          () -> {
            broken.submitParts(5, index -> ran.addAndGet(100));
            sound.submitParts(5, index -> ran.incrementAndGet());
            throw new IllegalStateException("simulated");
          });
      assertThatThrownBy(broken::awaitIdle).hasRootCauseMessage("simulated");
      sound.awaitIdle();
    }
    assertThat(ran).hasValue(5);
  }
}
