package dev.barge.store.local;

import dev.barge.store.ArrayOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * Writes from a position on, and leaves holes for blocks of zeros. Java cannot ask where a source's
 * holes are, and no other store knows of any.
 */
final class SparseOutput extends ArrayOutput {
  private static final int BLOCK_BYTES = 4096;
  private static final byte[] ZEROS = new byte[BLOCK_BYTES];

  private final FileChannel channel;
  private long position;
  private boolean endsInHole;

  /** The channel must be open for reading too. */
  SparseOutput(FileChannel channel, long position) {
    this.channel = channel;
    this.position = position;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int end = offset + length;
    for (int start = offset; start < end; ) {
      boolean zeros = isZeros(bytes, start, blockEnd(position, start, end));
      int stop = start;
      while (stop < end) {
        int next = blockEnd(position + stop - start, stop, end);
        if (isZeros(bytes, stop, next) != zeros) {
          break;
        }
        stop = next;
      }
      endsInHole = zeros && hasOnlyZeros(stop - start);
      if (!endsInHole) {
        put(ByteBuffer.wrap(bytes, start, stop - start), position);
      }
      position += stop - start;
      start = stop;
    }
  }

  /** Where in an array a block of the file ends, given the file's position at {@code index}. */
  private static int blockEnd(long position, int index, int end) {
    return (int) Math.min(end, index + BLOCK_BYTES - position % BLOCK_BYTES);
  }

  private static boolean isZeros(byte[] bytes, int from, int to) {
    return Arrays.equals(bytes, from, to, ZEROS, 0, to - from);
  }

  /** An earlier attempt may have left other bytes there. */
  private boolean hasOnlyZeros(int length) throws IOException {
    ByteBuffer found = ByteBuffer.allocate(BLOCK_BYTES);
    for (long at = position; at < position + length; at += found.position()) {
      found.clear().limit((int) Math.min(BLOCK_BYTES, position + length - at));
      if (channel.read(found, at) < 0) {
        return true;
      }
      if (!isZeros(found.array(), 0, found.position())) {
        return false;
      }
    }
    return true;
  }

  private void put(ByteBuffer bytes, long start) throws IOException {
    for (long at = start; bytes.hasRemaining(); ) {
      at += channel.write(bytes, at);
    }
  }

  /** Gives the file its length, which a hole at the end has not. Leaves the channel open. */
  void finish() throws IOException {
    if (endsInHole && channel.size() < position) {
      put(ByteBuffer.allocate(1), position - 1);
    }
  }
}
