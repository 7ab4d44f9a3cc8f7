package dev.barge.bench.relay;

/** The timing of one direction of a connection. Times are as {@link System#nanoTime} gives them. */
final class Wire {
  /** How much of a stall in the relay itself a busy wire may make up for. */
  static final long MAX_CATCH_UP_NANOS = 50_000_000;

  private final long bytesPerSecond;
  private final long latencyNanos;
  private long freeAt;
  private boolean busy;

  record Pair(Wire requests, Wire replies) {
    static Pair of(Relay.Shape shape) {
      long now = System.nanoTime();
      return new Pair(
          new Wire(shape.bytesPerSecond(), 0, now),
          new Wire(shape.bytesPerSecond(), shape.replyDelay().toNanos(), now));
    }
  }

  Wire(long bytesPerSecond, long latencyNanos, long now) {
    this.bytesPerSecond = bytesPerSecond;
    this.latencyNanos = latencyNanos;
    this.freeAt = now;
  }

  /** Puts bytes on the wire, and returns when the last of them reaches the other end. */
  long send(int bytes, long now) {
    // A real wire would have kept sending while the relay waited for a core. Only a busy one does:
    // idle time earns no credit.
    long earliest = busy ? now - MAX_CATCH_UP_NANOS : now;
    long start = freeAt - earliest > 0 ? freeAt : earliest;
    freeAt = start + bytes * 1_000_000_000L / bytesPerSecond;
    busy = true;
    // Bytes found waiting may have only just come, and must still take the whole latency.
    return (freeAt - now > 0 ? freeAt : now) + latencyNanos;
  }

  /** Notes that the sender had nothing to send, or that the receiver was not taking it. */
  void idle() {
    busy = false;
  }

  /** When the wire can take more. */
  long freeAt() {
    return freeAt;
  }
}
