package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.io.OutputStream;
import java.util.SplittableRandom;

/** A random pattern repeated to any length, so that any range's CRC takes almost no time. */
final class SyntheticContent implements Content {
  /** A prime, so that parts which are swapped or shifted do not hold the same bytes. */
  private static final int PERIOD = 65_521;

  private final byte[] pattern;
  private final int phase;
  private final long length;

  private SyntheticContent(byte[] pattern, int phase, long length) {
    this.pattern = pattern;
    this.phase = phase;
    this.length = length;
  }

  static Content of(long length, long seed) {
    if (length < 0) {
      throw new IllegalArgumentException("Negative length: " + length);
    }
    byte[] pattern = new byte[PERIOD];
    new SplittableRandom(seed).nextBytes(pattern);
    return new SyntheticContent(pattern, 0, length);
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public Content slice(long offset, long sliceLength) {
    return new SyntheticContent(pattern, (int) ((phase + offset) % PERIOD), sliceLength);
  }

  @Override
  public void writeTo(OutputStream output) throws IOException {
    int from = phase;
    for (long left = length; left > 0; from = 0) {
      int count = (int) Math.min(left, PERIOD - from);
      output.write(pattern, from, count);
      left -= count;
    }
  }

  @Override
  public long crc(Crc crc) {
    int head = (int) Math.min(length, PERIOD - phase);
    long periods = (length - head) / PERIOD;
    int tail = (int) ((length - head) % PERIOD);
    long middle = crc.repeat(crc.of(pattern, 0, PERIOD), PERIOD, periods);
    long beforeTail = crc.join(crc.of(pattern, phase, head), middle, periods * PERIOD);
    return crc.join(beforeTail, crc.of(pattern, 0, tail), tail);
  }
}
