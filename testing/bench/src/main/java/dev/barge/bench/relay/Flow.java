package dev.barge.bench.relay;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One direction of a connection: reads at the wire's pace and delivers each chunk when it is due.
 * Reading goes on while earlier chunks wait, so a long reply is late once, not once a chunk.
 */
final class Flow {
  static final long NEVER = Long.MAX_VALUE;

  private static final int CHUNK_BYTES = 256 << 10;
  private static final int MAX_CHUNKS_IN_FLIGHT = 256;

  /** A selector sleeps in whole milliseconds, so every time is rounded to the nearest. */
  private static final long ROUNDING_NANOS = 500_000;

  private record Chunk(ByteBuffer bytes, long dueAt) {}

  private final SocketChannel from;
  private final SocketChannel to;
  private final Wire wire;
  private final Deque<ByteBuffer> spareBuffers;
  private final AtomicLong delivered;
  private final Deque<Chunk> inFlight = new ArrayDeque<>();
  private boolean awaitsInput = true;
  private boolean awaitsOutput;
  private boolean inputEnded;
  private boolean finished;

  Flow(
      SocketChannel from,
      SocketChannel to,
      Wire wire,
      Deque<ByteBuffer> spareBuffers,
      AtomicLong delivered) {
    this.from = from;
    this.to = to;
    this.wire = wire;
    this.spareBuffers = spareBuffers;
    this.delivered = delivered;
  }

  /** Does whatever is due, and returns the nanoseconds until more is, or {@link #NEVER}. */
  long advance(long now) throws IOException {
    deliver(now);
    while (mayRead() && !awaitsInput && wire.freeAt() - now <= ROUNDING_NANOS) {
      read(now);
      deliver(now);
    }
    if (inputEnded && inFlight.isEmpty() && !finished) {
      to.shutdownOutput();
      finished = true;
    }
    long wait = mayRead() && !awaitsInput ? wire.freeAt() - now : NEVER;
    Chunk next = inFlight.peek();
    return next == null || awaitsOutput ? wait : Math.min(wait, next.dueAt() - now);
  }

  boolean awaitsInput() {
    return awaitsInput;
  }

  boolean awaitsOutput() {
    return awaitsOutput;
  }

  void inputReady() {
    awaitsInput = false;
  }

  void outputReady() {
    awaitsOutput = false;
  }

  boolean isFinished() {
    return finished;
  }

  /** Drops what is in flight. */
  void discard() {
    inFlight.forEach(chunk -> spareBuffers.push(chunk.bytes()));
    inFlight.clear();
  }

  private boolean mayRead() {
    return !inputEnded && !awaitsOutput && inFlight.size() < MAX_CHUNKS_IN_FLIGHT;
  }

  private void read(long now) throws IOException {
    ByteBuffer buffer =
        spareBuffers.isEmpty() ? ByteBuffer.allocateDirect(CHUNK_BYTES) : spareBuffers.pop();
    int count = from.read(buffer.clear());
    if (count > 0) {
      inFlight.add(new Chunk(buffer.flip(), wire.send(count, now)));
      return;
    }
    spareBuffers.push(buffer);
    wire.idle();
    inputEnded = count < 0;
    awaitsInput = count == 0;
  }

  private void deliver(long now) throws IOException {
    while (!awaitsOutput && !inFlight.isEmpty()) {
      Chunk chunk = inFlight.element();
      if (chunk.dueAt() - now > ROUNDING_NANOS) {
        return;
      }
      delivered.addAndGet(to.write(chunk.bytes()));
      if (chunk.bytes().hasRemaining()) {
        awaitsOutput = true;
        wire.idle();
      } else {
        spareBuffers.push(inFlight.remove().bytes());
      }
    }
  }
}
