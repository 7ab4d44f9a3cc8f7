package dev.barge.bench.data;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A file of incompressible bytes or of text, which its seed gives again whenever they are needed.
 */
public record DataFile(String name, long size, long seed, boolean text) {
  private static final int BLOCK_BYTES = 64 << 10;

  public DataFile(String name, long size, long seed) {
    this(name, size, seed, false);
  }

  public InputStream open() {
    return new Content(size, seed, text);
  }

  /** Whether {@code actual} holds exactly this file's bytes. */
  public boolean matches(InputStream actual) throws IOException {
    byte[] want = new byte[BLOCK_BYTES];
    byte[] got = new byte[BLOCK_BYTES];
    try (InputStream expected = open()) {
      int count;
      do {
        count = expected.readNBytes(want, 0, BLOCK_BYTES);
        if (!Arrays.equals(want, 0, count, got, 0, actual.readNBytes(got, 0, BLOCK_BYTES))) {
          return false;
        }
      } while (count == BLOCK_BYTES);
      return true;
    }
  }

  /** Generates whole blocks, so that the bytes do not depend on the sizes of the reads. */
  private static final class Content extends InputStream {
    private final SplittableRandom random;
    private final byte[] block;
    private final boolean text;
    private int position;
    private long remaining;

    Content(long size, long seed, boolean text) {
      this.text = text;
      random = new SplittableRandom(seed);
      block = new byte[(int) Math.min(size, BLOCK_BYTES)];
      position = block.length;
      remaining = size;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (remaining == 0) {
        return length == 0 ? 0 : -1;
      }
      if (position == block.length) {
        if (text) {
          LogLines.fill(block, random);
        } else {
          random.nextBytes(block);
        }
        position = 0;
      }
      int count = (int) Math.min(remaining, Math.min(length, block.length - position));
      System.arraycopy(block, position, into, offset, count);
      position += count;
      remaining -= count;
      return count;
    }
  }
}
