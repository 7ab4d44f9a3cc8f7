package dev.barge.core.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.read.ChecksumRead;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class ProduceTaskTest {
  private static final int MIB = 1 << 20;

  /** Its files are all zeros, and it takes 10,000 parts of at least 16 MiB. */
  private final Store store =
      (Store)
          Proxy.newProxyInstance(
              Store.class.getClassLoader(),
              new Class<?>[] {Store.class},
              (proxy, method, arguments) ->
                  switch (method.getName()) {
                    case "uri" -> arguments[0];
                    case "traits" ->
                        Traits.of(
                                new Traits.Parts(
                                    MIB, MIB, size -> Math.max(16 * MIB, (size + 9_999) / 10_000)),
                                Traits.Requests.NONE)
                            .with(Traits.Flag.PINNED_READS);
                    case "read" -> new Zeros();
                    case "has" -> false;
                    default -> throw new UnsupportedOperationException(method.getName());
                  });

  private static final class Zeros implements Download {
    @Override
    public Details details() {
      throw new UnsupportedOperationException();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
      Arrays.fill(buffer, offset, offset + length, (byte) 0);
      return length;
    }

    @Override
    public void close() {}
  }

  @Test
  void aTaskThatHoldsAllMemoryCanReadAFileAgain() throws StoreException {
    try (TaskGroup tasks = new TaskGroup(new Tuning(Duration.ofMinutes(1), 1, 1, MIB));
        BufferPool.Reservation unused = tasks.buffers().reserve(0, MIB)) {
      Entry file = Entry.file("f", 32, 0, "v", null);

      assertThat(
              new ChecksumRead.InOrder(store, List.of(file), Algorithm.CRC32C)
                  .run(tasks, Meter.NONE))
          .isEqualTo(new Checksum(Algorithm.CRC32C, "8a9136aa"));
    }
  }

  @Test
  void aFileOutgrowsItsPartsOnlyOnceTheyAreTooFew() {
    long room = 10_000L * 16 * MIB;

    assertThat(ProduceTask.outgrows(store, 1L << 30, room)).isFalse();
    assertThat(ProduceTask.outgrows(store, 1L << 30, room + 1)).isTrue();
    assertThat(ProduceTask.outgrows(store, ProduceTask.MAX_GUESS_BYTES, 5L << 40)).isFalse();
  }
}
