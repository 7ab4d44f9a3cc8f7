package dev.barge.bench.relay;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;

/** A client's socket and the server's, with a flow each way. */
final class Connection {
  private final Flow requests;
  private final Flow replies;
  private final SelectionKey clientKey;
  private final SelectionKey serverKey;

  Connection(
      Selector selector,
      SocketChannel client,
      SocketChannel server,
      Wire.Pair wires,
      Deque<ByteBuffer> spareBuffers,
      AtomicLong delivered)
      throws IOException {
    requests = new Flow(client, server, wires.requests(), spareBuffers, delivered);
    replies = new Flow(server, client, wires.replies(), spareBuffers, delivered);
    clientKey = register(selector, client, new End(requests, replies));
    serverKey = register(selector, server, new End(replies, requests));
  }

  /** Passes on what the selector found. */
  static void onReady(SelectionKey key) {
    End end = (End) key.attachment();
    if (key.isReadable()) {
      end.reader().inputReady();
    }
    if (key.isWritable()) {
      end.writer().outputReady();
    }
  }

  /** As {@link Flow#advance}. The connection closes when both flows end or a socket fails. */
  long advance(long now) {
    try {
      long wait = Math.min(requests.advance(now), replies.advance(now));
      if (!requests.isFinished() || !replies.isFinished()) {
        watch(clientKey);
        watch(serverKey);
        return wait;
      }
    } catch (IOException reset) {
      // Closing passes the failure on to the other side.
    }
    close();
    return Flow.NEVER;
  }

  boolean isClosed() {
    return !clientKey.isValid();
  }

  void close() {
    requests.discard();
    replies.discard();
    Relay.closeQuietly(clientKey.channel());
    Relay.closeQuietly(serverKey.channel());
  }

  private static SelectionKey register(Selector selector, SocketChannel socket, End end)
      throws IOException {
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    return socket.register(selector, SelectionKey.OP_READ, end);
  }

  private static void watch(SelectionKey key) {
    End end = (End) key.attachment();
    key.interestOps(
        (end.reader().awaitsInput() ? SelectionKey.OP_READ : 0)
            | (end.writer().awaitsOutput() ? SelectionKey.OP_WRITE : 0));
  }

  /** The flows that read from and write to one socket. */
  private record End(Flow reader, Flow writer) {}
}
