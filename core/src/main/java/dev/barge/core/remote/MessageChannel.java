package dev.barge.core.remote;

import dev.barge.store.Threads;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Connects a client and one worker. Messages go in batches, and sending never waits. */
final class MessageChannel implements AutoCloseable {
  private static final int MAX_BATCH = 512;
  private static final int MAX_FRAME_BYTES = 256 << 20;

  /** A batch describes its classes once, so a short wait for more saves much work. */
  private static final long LINGER_MILLIS = 5;

  private final Socket plain;
  private final Socket tls;
  private final MessageSerializer serializer;
  private final BlockingQueue<Message> outgoing = new LinkedBlockingQueue<>();
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable Thread writer;

  /** One end of a channel. */
  interface Peer {
    void received(Message message);

    /** A batch could not be read, or a message in it not handled. */
    void cannotHandle(Throwable failure);

    /** Called once, also after {@link MessageChannel#close}. */
    void ended(Throwable cause);
  }

  MessageChannel(Socket plain, Socket tls, MessageSerializer serializer) {
    this.plain = plain;
    this.tls = tls;
    this.serializer = serializer;
  }

  /** {@code inOrder} reads and delivers the messages that are not urgent. */
  void start(Peer peer, Executor inOrder) {
    writer = Threads.start("rpc-writer", () -> write(peer));
    Threads.start("rpc-reader", () -> read(peer, inOrder));
  }

  void send(Message message) {
    if (!ended.get()) {
      outgoing.add(message);
    }
  }

  private void write(Peer peer) {
    try {
      DataOutputStream out = new DataOutputStream(new BufferedOutputStream(tls.getOutputStream()));
      while (true) {
        List<Message> batch = new ArrayList<>(List.of(outgoing.take()));
        if (!batch.get(0).isUrgent() && outgoing.size() < MAX_BATCH) {
          Thread.sleep(LINGER_MILLIS);
        }
        outgoing.drainTo(batch, MAX_BATCH);
        writeFrame(out, batch, true);
        writeFrame(out, batch, false);
        out.flush();
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      end(peer, e);
    }
  }

  private void writeFrame(DataOutputStream out, List<Message> batch, boolean urgent)
      throws IOException {
    List<Message> messages =
        batch.stream().filter(message -> message.isUrgent() == urgent).toList();
    if (!messages.isEmpty()) {
      byte[] bytes = serializer.serialize(messages);
      out.writeBoolean(urgent);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private void read(Peer peer, Executor inOrder) {
    try {
      DataInputStream in = new DataInputStream(new BufferedInputStream(tls.getInputStream()));
      while (true) {
        boolean urgent = in.readBoolean();
        int length = in.readInt();
        if (length < 0 || length > MAX_FRAME_BYTES) {
          throw new IOException("a message of " + length + " bytes is too long");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        if (urgent) {
          deliver(peer, bytes);
        } else {
          inOrder.execute(() -> deliver(peer, bytes));
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      end(peer, e);
    }
  }

  private void deliver(Peer peer, byte[] bytes) {
    try {
      serializer.deserialize(bytes).forEach(peer::received);
    } catch (IOException | RuntimeException | Error e) {
      peer.cannotHandle(e);
    }
  }

  private void end(Peer peer, Throwable cause) {
    if (ended.compareAndSet(false, true)) {
      close();
      outgoing.clear();
      peer.ended(cause);
    }
  }

  @Override
  public void close() {
    // Closing the TLS layer would wait for a peer that has stopped reading.
    WorkerPort.closeQuietly(plain);
    Thread thread = writer;
    if (thread != null && !thread.equals(Thread.currentThread())) {
      thread.interrupt();
    }
  }
}
