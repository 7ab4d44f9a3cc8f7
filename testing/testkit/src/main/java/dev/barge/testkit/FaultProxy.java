package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.Tunnel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A TCP relay to one loopback port that damages traffic on demand, to put faults in front of a real
 * server.
 *
 * <p>A transfer is the bytes that go one way on a connection until the other side speaks. Offsets
 * count from its start, HTTP head included, and a fault waits for a transfer that reaches its
 * offset. An offset of some kilobytes thus passes small requests by and lands in a large body.
 */
public final class FaultProxy implements AutoCloseable {
  private enum Direction {
    UPLOAD,
    DOWNLOAD
  }

  private enum Damage {
    FLIP,
    CUT,
    SILENCE
  }

  private record Rule(Direction direction, Damage damage, long offset, AtomicInteger remaining) {
    boolean claim(Direction moving, long start, int length) {
      return direction == moving
          && offset >= start
          && offset < start + length
          && remaining.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }
  }

  private final int targetPort;
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final AtomicInteger injected = new AtomicInteger();
  private final LoopbackServer server;
  private volatile boolean silent;

  private FaultProxy(int targetPort) {
    this.targetPort = targetPort;
    this.server = LoopbackServer.start("fault-proxy", this::serve);
  }

  /** Relays to this port of 127.0.0.1. */
  public static FaultProxy start(int targetPort) {
    return new FaultProxy(targetPort);
  }

  public URI endpoint() {
    return server.endpoint();
  }

  public int port() {
    return server.port();
  }

  public void flipUploadBit(long offset, int times) {
    add(Direction.UPLOAD, Damage.FLIP, offset, times);
  }

  public void flipDownloadBit(long offset, int times) {
    add(Direction.DOWNLOAD, Damage.FLIP, offset, times);
  }

  public void cutDownload(long afterBytes, int times) {
    add(Direction.DOWNLOAD, Damage.CUT, afterBytes, times);
  }

  /** Leaves the connection open, and passes nothing more on it. */
  public void stallDownload(long afterBytes, int times) {
    add(Direction.DOWNLOAD, Damage.SILENCE, afterBytes, times);
  }

  /** Swallows all traffic until {@link #heal}. A connection that lost bytes stays silent. */
  public void goSilent() {
    silent = true;
  }

  /** Removes every fault. */
  public void heal() {
    silent = false;
    rules.clear();
  }

  /** Flips, cuts and stalls so far, for a test to prove that its fault happened. */
  public int faultsInjected() {
    return injected.get();
  }

  private void add(Direction direction, Damage damage, long offset, int times) {
    rules.add(new Rule(direction, damage, offset, new AtomicInteger(times)));
  }

  private void serve(LoopbackServer owner, Socket client) throws IOException {
    var link = new Link();
    try (var tunnel = new Tunnel(owner, LoopbackServer.address(), targetPort)) {
      tunnel.relay(
          client.getInputStream(),
          client.getOutputStream(),
          (from, to) -> link.pump(Direction.UPLOAD, from, to),
          (from, to) -> link.pump(Direction.DOWNLOAD, from, to));
    }
  }

  /** What the two directions of one connection share. */
  private final class Link {
    private final CountDownLatch clientGone = new CountDownLatch(1);
    private Direction speaking = Direction.UPLOAD;
    private long transferred;
    private volatile boolean muted;

    void pump(Direction direction, InputStream from, OutputStream to) throws IOException {
      try {
        byte[] buffer = new byte[64 * 1024];
        int length = from.read(buffer);
        while (length >= 0 && pass(direction, buffer, length, to)) {
          length = from.read(buffer);
        }
      } finally {
        if (direction == Direction.UPLOAD) {
          clientGone.countDown();
        } else if (muted) {
          awaitClient(); // The server hanging up must not break the silence.
        }
      }
    }

    /** Returns false to cut the connection. */
    private boolean pass(Direction direction, byte[] buffer, int length, OutputStream to)
        throws IOException {
      if (silent || muted) {
        muted = true;
        return true;
      }
      long start = advance(direction, length);
      for (Rule rule : rules) {
        if (rule.claim(direction, start, length)) {
          injected.incrementAndGet();
          int index = (int) (rule.offset() - start);
          if (rule.damage() != Damage.FLIP) {
            muted = rule.damage() == Damage.SILENCE;
            to.write(buffer, 0, index);
            return muted;
          }
          buffer[index] ^= 1;
          break; // A second flip of the same bit would repair it.
        }
      }
      to.write(buffer, 0, length);
      return true;
    }

    private synchronized long advance(Direction direction, int length) {
      long start = direction == speaking ? transferred : 0;
      speaking = direction;
      transferred = start + length;
      return start;
    }

    private void awaitClient() {
      try {
        clientGone.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
