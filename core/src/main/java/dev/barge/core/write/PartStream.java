package dev.barge.core.write;

import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import dev.barge.store.Part;
import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Cuts what is written to it into an upload's parts, and sends them while the next are filled. */
final class PartStream extends ArrayOutput {
  private static final int MAX_PARTS_IN_FLIGHT = 8;
  private static final String NO_ROOM = "cannot keep a part of a file here";

  private final TaskGroup tasks;
  private final long partBytes;
  private final long bufferBytes;
  private final boolean inSequence;
  private final Sender sender;
  private final Deque<Sending> sending = new ArrayDeque<>();
  private final List<BufferPool.Reservation> spares = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();
  private final Deque<Spool> idle = new ArrayDeque<>();
  private Spool current;
  private Hasher hasher = Algorithm.CRC32C.newHasher();
  private int begun;
  private boolean broken;

  /** Writes one part, with retries. */
  interface Sender {
    Part send(int index, Spool bytes, Checksum crc32c) throws StoreException;
  }

  private record Sending(Spool spool, CompletableFuture<Part> part) {}

  /** The arrays are for the first part. Memory for more is taken only if it is to spare. */
  PartStream(
      TaskGroup tasks, List<byte[]> arrays, long partBytes, boolean inSequence, Sender sender) {
    this.tasks = tasks;
    this.partBytes = partBytes;
    this.bufferBytes = arrays.stream().mapToLong(array -> array.length).sum();
    this.inSequence = inSequence;
    this.sender = sender;
    this.current = new Spool(arrays, NO_ROOM);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws StoreException {
    // After a failure, an encoder that is being closed may still write its end.
    for (int done = 0; done < length && !broken; ) {
      broken = true;
      if (current.length() == partBytes) {
        send();
        current = nextSpool();
      }
      int count = (int) Math.min(length - done, partBytes - current.length());
      current.write(bytes, offset + done, count);
      hasher.update(bytes, offset + done, count);
      done += count;
      broken = false;
    }
  }

  private void send() throws StoreException {
    if (inSequence && !sending.isEmpty()) {
      idle.add(awaitOldest());
    }
    int index = begun++;
    Spool full = current;
    Checksum crc32c = hasher.finish();
    hasher = Algorithm.CRC32C.newHasher();
    CompletableFuture<Part> part = new CompletableFuture<>();
    sending.addLast(new Sending(full, part));
    tasks.beside(
        () -> {
          try {
            part.complete(sender.send(index, full, crc32c));
          } catch (StoreException | RuntimeException | Error e) {
            part.completeExceptionally(e);
          }
        });
  }

  private Spool nextSpool() throws StoreException {
    if (!idle.isEmpty()) {
      return idle.removeFirst();
    }
    // Parts that overflow to disk are few at a time.
    int most = bufferBytes < partBytes ? 2 : MAX_PARTS_IN_FLIGHT;
    BufferPool.Reservation spare =
        sending.size() < most && !sending.getFirst().part().isDone()
            ? tasks.buffers().leaseSpare(bufferBytes)
            : null;
    if (spare == null) {
      return awaitOldest();
    }
    spares.add(spare);
    return new Spool(spare.arrays(), NO_ROOM);
  }

  private Spool awaitOldest() throws StoreException {
    parts.add(Threads.await(sending.getFirst().part()));
    Spool free = sending.removeFirst().spool();
    free.close();
    return free;
  }

  /** Whether all that was written is in {@link #unsent}. */
  boolean isOnePart() {
    return begun == 0;
  }

  private void requireWhole() {
    if (broken) {
      throw new IllegalStateException("A failure to write was ignored");
    }
  }

  Spool unsent() {
    requireWhole();
    return current;
  }

  Checksum crc32cOfUnsent() {
    return hasher.finish();
  }

  /** Sends the last part, and waits for all. */
  List<Part> finish() throws StoreException {
    requireWhole();
    send();
    while (!sending.isEmpty()) {
      awaitOldest();
    }
    return List.copyOf(parts);
  }

  /** Waits for the parts in flight, so that none is written once the task has ended. */
  @Override
  public void close() {
    for (Sending one : sending) {
      one.part().handle((part, failure) -> true).join();
      one.spool().close();
    }
    sending.clear();
    current.close();
    spares.forEach(BufferPool.Reservation::close);
    spares.clear();
  }
}
