package dev.barge.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class RetrierTest {
  private final TaskGroup tasks = new TaskGroup(new Tuning(Duration.ofMillis(100), 2, 4, 1 << 20));
  private final Retrier retrier = tasks.retrier();
  private final AtomicInteger tries = new AtomicInteger();

  @AfterEach
  void close() {
    tasks.close();
  }

  private void assertFails(Kind kind, Retrier.Action action) {
    assertThatThrownBy(() -> retrier.run("place", action))
        .isInstanceOfSatisfying(StoreException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
  }

  private static void block(long millis) throws StoreException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException(Kind.UNAVAILABLE, "place", "closed by an interrupt.");
    }
  }

  @ParameterizedTest
  @CsvSource({"UNAVAILABLE,2", "CORRUPT,2", "DENIED,1", "NOT_FOUND,1", "CHANGED,1", "NO_SPACE,1"})
  void onlyPassingFailuresAreRetried(Kind kind, int expectedTries) {
    assertFails(
        kind,
        attempt -> {
          tries.incrementAndGet();
          throw new StoreException(kind, "place", "failed.");
        });
    assertThat(tries).hasValue(expectedTries);
  }

  @Test
  void throttlingUsesUpNoAttempts() throws StoreException {
    retrier.run(
        "place",
        attempt -> {
          if (tries.incrementAndGet() < 4) {
            throw new StoreException(Kind.THROTTLED, "place", "busy.");
          }
        });
    assertThat(tries).hasValue(4);
  }

  @Test
  void dripIsAStall() {
    assertFails(
        Kind.STALLED,
        attempt -> {
          tries.incrementAndGet();
          while (true) {
            attempt.moved(1);
            block(10);
          }
        });
    assertThat(tries).hasValue(3);
  }

  @Test
  void excusedWaitIsNoStall() throws StoreException {
    int result =
        retrier.call(
            "place",
            attempt ->
                attempt.excusing(
                    () -> {
                      tries.incrementAndGet();
                      block(700);
                      return tries.get();
                    }));
    assertThat(result).isOne();
  }

  @Test
  void cancellingStopsWorkButNotCleanUps() throws StoreException {
    assertFails(
        Kind.CANCELLED,
        attempt -> {
          retrier.cancel();
          block(60_000);
        });
    assertFails(Kind.CANCELLED, attempt -> tries.incrementAndGet());
    retrier.cleanUp("place", attempt -> tries.addAndGet(10));
    assertThat(tries).hasValue(10);
  }
}
