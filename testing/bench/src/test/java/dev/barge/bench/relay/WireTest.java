package dev.barge.bench.relay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WireTest {
  private static final long MS = 1_000_000;
  private static final int BYTES_A_MS = 50_000;

  private final Wire wire = new Wire(50_000_000, 30 * MS, 0);

  @Test
  void longReplyPaysTheLatencyOnce() {
    long arrival = 0;
    for (int chunk = 0; chunk < 1000; chunk++) {
      arrival = wire.send(BYTES_A_MS, wire.freeAt());
    }
    assertThat(arrival).isEqualTo(1030 * MS);
  }

  @Test
  void idleTimeEarnsNoCredit() {
    wire.send(BYTES_A_MS, 0);
    wire.idle();
    assertThat(wire.send(10 * BYTES_A_MS, 5000 * MS)).isEqualTo(5040 * MS);
  }

  @Test
  void busyWireMakesUpForLateWakingButKeepsItsLatency() {
    wire.send(BYTES_A_MS, 0);
    assertThat(wire.send(BYTES_A_MS, 9 * MS)).isEqualTo(39 * MS);
    assertThat(wire.freeAt()).isEqualTo(2 * MS);

    wire.send(BYTES_A_MS, 5000 * MS);
    assertThat(wire.freeAt()).isEqualTo(5001 * MS - Wire.MAX_CATCH_UP_NANOS);
  }
}
