package dev.barge.bench.relay;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A TCP relay to a loopback port, which delays replies and limits each connection's rate. It shares
 * the cores with what is measured, so one thread serves every connection, from direct buffers.
 */
public final class Relay implements AutoCloseable {
  /** The rate holds in each direction, for each connection or, if shared, for all together. */
  public record Shape(Duration replyDelay, long bytesPerSecond, boolean shared) {
    public static final Shape UNHINDERED = new Shape(Duration.ZERO, Long.MAX_VALUE);

    public Shape(Duration replyDelay, long bytesPerSecond) {
      this(replyDelay, bytesPerSecond, false);
    }
  }

  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final InetSocketAddress server;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final Thread thread = new Thread(this::serve, "relay");
  private final AtomicLong delivered = new AtomicLong();
  private volatile Shape shape;
  private volatile int openConnections;
  private volatile boolean closed;

  // Only the relay's thread touches these.
  private final List<Connection> connections = new ArrayList<>();
  private final Deque<ByteBuffer> spareBuffers = new ArrayDeque<>();
  private final Wire.Pair sharedWires;

  private Relay(int serverPort, Shape shape) throws IOException {
    this.server = new InetSocketAddress(LOOPBACK, serverPort);
    this.shape = shape;
    this.sharedWires = Wire.Pair.of(shape);
    listener.bind(new InetSocketAddress(LOOPBACK, 0), 4096).configureBlocking(false);
    listener.register(selector, SelectionKey.OP_ACCEPT);
  }

  public static Relay start(int serverPort, Shape shape) throws IOException {
    Relay relay = new Relay(serverPort, shape);
    relay.thread.setDaemon(true);
    relay.thread.start();
    return relay;
  }

  public int port() {
    return listener.socket().getLocalPort();
  }

  /** Applies to the connections that are made from now on. */
  public void reshape(Shape shape) {
    this.shape = shape;
  }

  /** The bytes passed on so far, in both directions together. */
  public long bytesCrossed() {
    return delivered.get();
  }

  public int openConnections() {
    return openConnections;
  }

  @Override
  public void close() {
    closed = true;
    selector.wakeup();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve() {
    try (selector;
        listener) {
      while (!closed) {
        long wait = Flow.NEVER;
        if (shape.shared()) {
          // The first to ask gets a wire that has come free.
          Collections.shuffle(connections);
        }
        for (Connection connection : connections) {
          wait = Math.min(wait, connection.advance(System.nanoTime()));
        }
        connections.removeIf(Connection::isClosed);
        openConnections = connections.size();
        selector.select(
            this::onReady, wait == Flow.NEVER ? 0 : Math.max(1, Math.round(wait / 1e6)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      connections.forEach(Connection::close);
    }
  }

  private void onReady(SelectionKey key) {
    if (!key.isAcceptable()) {
      Connection.onReady(key);
      return;
    }
    try {
      for (SocketChannel client = listener.accept(); client != null; client = listener.accept()) {
        connect(client);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void connect(SocketChannel client) throws IOException {
    SocketChannel upstream = SocketChannel.open();
    try {
      // On loopback this does not wait.
      upstream.connect(server);
      Wire.Pair wires = shape.shared() ? sharedWires : Wire.Pair.of(shape);
      connections.add(new Connection(selector, client, upstream, wires, spareBuffers, delivered));
    } catch (IOException refused) {
      closeQuietly(upstream);
      closeQuietly(client);
    }
  }

  static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // Nothing more was going to be sent on it.
    }
  }
}
