package dev.barge.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.StoreException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class BufferPoolTest {
  private static final int SLAB = BufferPool.SLAB_BYTES;
  private final BufferPool pool = new BufferPool(4L * SLAB);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 16_385, SLAB - 1, SLAB, SLAB + 1, 3 * SLAB})
  void leaseHoldsWhatWasAskedFor(int bytes) throws StoreException {
    try (BufferPool.Reservation memory = pool.reserve(bytes, 0)) {
      assertThat(memory.arrays().stream().mapToInt(array -> array.length).sum())
          .isBetween(bytes, Math.max(16_384, 2 * bytes));
    }
  }

  @Test
  void arraysAreReused() throws StoreException {
    byte[] first;
    try (BufferPool.Reservation memory = pool.reserve(1000, 0)) {
      first = memory.arrays().get(0);
    }
    try (BufferPool.Reservation memory = pool.reserve(2000, 0)) {
      assertThat(memory.arrays().get(0)).isSameAs(first);
    }
  }

  @Test
  void waiterGoesBeforeReadAheadAndWakesWhenMemoryIsFreed() throws Exception {
    BufferPool.Reservation held = pool.reserve(SLAB, 2L * SLAB);
    FutureTask<BufferPool.Reservation> wanted = new FutureTask<>(() -> pool.reserve(2L * SLAB, 0));
    Thread waiter = new Thread(wanted);
    waiter.start();
    while (waiter.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }

    assertThat(pool.leaseSpare(SLAB)).isNull();
    held.close();

    assertThat(wanted.get().arrays()).hasSize(2);
    assertThat(pool.leaseSpare(2L * SLAB)).isNotNull();
    assertThat(pool.leaseSpare(1)).isNull();
  }

  @Test
  void reservationBeyondTheBudgetRunsAlone() throws StoreException {
    BufferPool.Reservation all = pool.reserve(1, 100L * SLAB);
    assertThat(pool.leaseSpare(1)).isNull();
    all.close();
    assertThat(pool.leaseSpare(4L * SLAB)).isNotNull();
  }
}
