package dev.barge.testkit.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Listens on a free port of 127.0.0.1, and owns every socket and thread that follows from it. */
public final class LoopbackServer implements AutoCloseable {
  /** Serves one connection on its own thread. The server closes the socket afterwards. */
  public interface Handler {
    void serve(LoopbackServer server, Socket socket) throws IOException, InterruptedException;
  }

  /** Work that closing the server ends, by closing its sockets and interrupting it. */
  interface Task {
    void run() throws IOException, InterruptedException;
  }

  public static final String HOST = "127.0.0.1";
  private static final int BACKLOG = 1024;
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(10);

  private final String name;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private boolean closed;

  private LoopbackServer(String name, ServerSocket listener) {
    this.name = name + "-" + listener.getLocalPort();
    this.listener = listener;
  }

  public static LoopbackServer start(String name, Handler handler) {
    try {
      var server = new LoopbackServer(name, new ServerSocket(0, BACKLOG, address()));
      server.spawn(() -> server.acceptAll(handler));
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + name, e);
    }
  }

  /** 127.0.0.1, even in a JVM that prefers IPv6. */
  public static InetAddress address() throws UnknownHostException {
    return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
  }

  public int port() {
    return listener.getLocalPort();
  }

  public URI endpoint() {
    return URI.create("http://" + HOST + ":" + port());
  }

  /** Waits until every connection has been served to its end. */
  public void awaitNoClients() throws InterruptedException {
    long deadline = System.nanoTime() + CLOSE_LIMIT.toNanos();
    while (!sockets.isEmpty()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("A client of " + name + " is still connected");
      }
      Thread.sleep(1);
    }
  }

  private void acceptAll(Handler handler) throws IOException {
    while (!listener.isClosed()) {
      Socket socket = listener.accept();
      adopt(socket);
      spawn(
          () -> {
            try {
              socket.setTcpNoDelay(true);
              handler.serve(this, socket);
            } finally {
              release(socket);
            }
          });
    }
  }

  synchronized void adopt(Socket socket) {
    sockets.add(socket);
    if (closed) {
      release(socket);
    }
  }

  void release(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      failures.add(e);
    }
  }

  synchronized void spawn(Task task) {
    if (closed) {
      return;
    }
    threads.removeIf(thread -> !thread.isAlive());
    Thread thread = new Thread(() -> run(task), name);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private void run(Task task) {
    try {
      task.run();
    } catch (IOException | InterruptedException expected) {
      // The peer went away or the server is closing: either ends the connection.
    } catch (RuntimeException | Error e) {
      failures.add(e);
    }
  }

  /**
   * Ends every connection and thread.
   *
   * @throws AssertionError if a handler crashed, which a retrying client would otherwise hide
   */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    try {
      listener.close();
      sockets.forEach(this::release);
      threads.forEach(Thread::interrupt);
      for (Thread thread : threads) {
        thread.join(CLOSE_LIMIT.toMillis());
        if (thread.isAlive()) {
          throw new AssertionError("A thread of " + name + " ignores interruption");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Throwable failure = failures.poll();
    failures.clear();
    if (failure != null) {
      throw new AssertionError(name + " failed while serving", failure);
    }
  }
}
