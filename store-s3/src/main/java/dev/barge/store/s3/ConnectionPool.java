package dev.barge.store.s3;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.apache.hc.core5.http.HttpException;
import org.jspecify.annotations.Nullable;

/** The idle connections to one endpoint. The caller's concurrency bounds their number. */
final class ConnectionPool implements AutoCloseable {
  /** Servers drop idle connections, some after five seconds. */
  private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(4);

  private final Endpoint endpoint;
  private final @Nullable Proxy proxy;
  private final @Nullable Tls tls;
  private final Deque<Connection> idle = new ArrayDeque<>();

  ConnectionPool(Endpoint endpoint, @Nullable Proxy proxy, @Nullable Tls tls) {
    this.endpoint = endpoint;
    this.proxy = proxy;
    this.tls = tls;
  }

  Endpoint endpoint() {
    return endpoint;
  }

  @Nullable Proxy proxy() {
    return proxy;
  }

  ConnectionPool inRegion(String region) {
    return new ConnectionPool(endpoint.inRegion(region), proxy, tls);
  }

  Connection take() throws IOException, HttpException {
    Connection reused = newestIdle();
    return reused != null ? reused : Connection.open(endpoint, proxy, tls);
  }

  private synchronized @Nullable Connection newestIdle() {
    while (!idle.isEmpty() && idle.getFirst().idleNanos() > MAX_IDLE_NANOS) {
      idle.removeFirst().discard();
    }
    return idle.pollLast();
  }

  synchronized void giveBack(Connection connection) {
    connection.markIdle();
    idle.addLast(connection);
  }

  /** Drops the idle connections. The pool can still be used. */
  @Override
  public synchronized void close() {
    while (!idle.isEmpty()) {
      idle.removeFirst().discard();
    }
  }
}
