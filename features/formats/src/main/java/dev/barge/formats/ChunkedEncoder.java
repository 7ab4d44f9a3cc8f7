package dev.barge.formats;

import dev.barge.store.ArrayOutput;
import dev.barge.store.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/** Compresses one stream on all cores. Its bytes do not depend on how many there are. */
final class ChunkedEncoder extends ArrayOutput {
  /** More than there are cores, so that none is idle while the oldest chunk is being written. */
  static final int CHUNKS_AHEAD = 2 * LibraryFormats.CORES;

  private static final int LEAST_BYTES = 4096;

  private final Framing framing;
  private final OutputStream out;
  private final Executor cores;
  private final Deque<Chunk> ahead = new ArrayDeque<>();
  private byte[] before = new byte[0];
  private byte[] filling;
  private int filled;
  private boolean closed;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Chunk(byte[] bytes, FutureTask<byte[]> compressed) {}

  ChunkedEncoder(Framing framing, OutputStream out, long aboutBytes, Executor cores)
      throws IOException {
    this.framing = framing;
    this.out = out;
    this.cores = cores;
    this.filling = new byte[(int) Math.min(framing.chunkBytes(), aboutBytes + LEAST_BYTES)];
    framing.start(out);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (filled == framing.chunkBytes()) {
        cores.execute(queue(filling));
        filling = new byte[framing.chunkBytes()];
        drain(CHUNKS_AHEAD - 1);
      } else if (filled == filling.length) {
        filling = Arrays.copyOf(filling, framing.chunkBytes());
      }
      int count = Math.min(length - done, filling.length - filled);
      System.arraycopy(bytes, offset + done, filling, filled, count);
      filled += count;
      done += count;
    }
  }

  private Runnable queue(byte[] chunk) {
    byte[] previous = before;
    FutureTask<byte[]> work = new FutureTask<>(() -> framing.compress(chunk, previous));
    ahead.addLast(new Chunk(chunk, work));
    before = chunk;
    filled = 0;
    return work;
  }

  private void drain(int toLeave) throws IOException {
    while (ahead.size() > toLeave) {
      Chunk chunk = ahead.removeFirst();
      framing.write(chunk.bytes(), Threads.await(chunk.compressed()), out);
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    if (filled > 0) {
      queue(Arrays.copyOf(filling, filled)).run();
    }
    drain(0);
    framing.end(out);
  }
}
