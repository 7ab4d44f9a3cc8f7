package dev.barge.core.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulerTest {
  private static Scheduler limitedTo(int tasks) {
    return new Scheduler(new ConcurrencyController(tasks), 4096);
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
