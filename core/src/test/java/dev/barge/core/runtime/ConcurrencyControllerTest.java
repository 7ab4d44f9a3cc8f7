package dev.barge.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ConcurrencyControllerTest {
  private final ConcurrencyController controller = new ConcurrencyController(() -> 512);
  private final Random jitter = new Random(1);

  /** Runs windows on a link that this many streams fill, and returns the limit in each. */
  private List<Integer> run(int windows, int streamsToFill) {
    List<Integer> limits = new ArrayList<>();
    for (int i = 0; i < windows; i++) {
      double rate =
          Math.min(controller.limit(), streamsToFill) * (0.99 + 0.02 * jitter.nextDouble());
      controller.observe(new ConcurrencyController.Window(rate, 1000, 0, 0, true, false));
      limits.add(controller.limit());
    }
    return limits;
  }

  private static double mean(List<Integer> limits) {
    return limits.stream().mapToInt(Integer::intValue).average().orElseThrow();
  }

  @Test
  void growsToItsMaximumWhereLatencyIsTheBound() {
    assertThat(run(10, 10_000)).endsWith(512);
    assertThat(mean(run(200, 10_000))).isBetween(470.0, 512.0);
  }

  @Test
  void settlesNearWhatFillsTheLink() {
    run(100, 150);
    assertThat(mean(run(200, 150))).isBetween(135.0, 250.0);
  }

  @Test
  void shrinksOnceTheProcessorsStayBusyAndGrowsWhenTheyAreNot() {
    ConcurrencyController.Window busy =
        new ConcurrencyController.Window(1, 1000, 1000, 0, true, true);
    run(10, 10_000);
    for (int i = 0; i < 5; i++) {
      controller.observe(busy);
    }
    assertThat(controller.limit()).isEqualTo(512);
    for (int i = 0; i < 20; i++) {
      controller.observe(busy);
    }
    assertThat(controller.limit())
        .isEqualTo(Math.min(512, Math.max(24, 4 * Runtime.getRuntime().availableProcessors())));
    assertThat(run(12, 10_000)).endsWith(512);
  }

  @Test
  void staysLowOnASaturatedLink() {
    run(50, 4);
    assertThat(run(200, 4)).allMatch(limit -> limit <= 32);
  }

  @Test
  void backsOffWhileThrottledAndRecovers() {
    for (int i = 0; i < 10; i++) {
      controller.observe(new ConcurrencyController.Window(0, 10, 0, 10, true, false));
    }
    assertThat(controller.limit()).isOne();
    assertThat(run(25, 10_000)).endsWith(512);
  }

  @Test
  void fillsALongLinkWithinAFewRounds() {
    for (int round = 0; round < 4; round++) {
      int limit = controller.limit();
      controller.observe(new ConcurrencyController.Window(limit, limit, limit, 0, true, false));
    }

    assertThat(controller.limit()).isEqualTo(512);
  }

  @Test
  void takesBackAQuickStepThatOnlyMadeAQueue() {
    controller.observe(new ConcurrencyController.Window(64, 64, 64, 0, true, false));
    controller.observe(new ConcurrencyController.Window(64, 64, 64, 0, true, false));

    assertThat(run(2, 64)).containsExactly(128, 64);
  }

  @Test
  void staysCloseToWhatAThrottlingStoreAllows() {
    int allowed = 20;
    int taken = 0;
    int refused = 0;
    for (int window = 0; window < 200; window++) {
      int served = Math.min(controller.limit(), allowed);
      int over = controller.limit() - served;
      taken += served;
      refused += over;
      controller.observe(new ConcurrencyController.Window(served, served, 0, over, true, false));
    }

    assertThat(taken).isGreaterThan(200 * allowed * 95 / 100);
    assertThat(refused).isLessThan(taken / 10);
  }

  @Test
  void toleratesAFewThrottledRequests() {
    int before = controller.limit();
    controller.observe(new ConcurrencyController.Window(1, 1000, 0, 5, true, false));
    assertThat(controller.limit()).isGreaterThanOrEqualTo(before);
  }

  @Test
  void learnsNothingWhileWorkIsShort() {
    int before = controller.limit();
    for (int i = 1; i < 20; i++) {
      controller.observe(new ConcurrencyController.Window(i * i, 1000, 0, 0, false, false));
    }
    assertThat(controller.limit()).isEqualTo(before);
  }
}
