package dev.barge.http;

import dev.barge.store.ArrayInput;
import dev.barge.store.ArrayOutput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/**
 * TLS over a blocking channel, for one thread at a time. Unlike an {@code SSLSocket}, it moves many
 * records in each system call, and an interrupt ends a blocked call.
 */
final class TlsStreams {
  private static final int RECORD_BYTES = 17 * 1024;
  private static final int BATCH_BYTES = 5 * RECORD_BYTES;

  /**
   * Only a collection frees a direct buffer, and some servers take a connection for each request.
   */
  private static final Queue<ByteBuffer> SPARE = new ArrayBlockingQueue<>(256);

  private final SocketChannel channel;
  private final SSLEngine engine;

  private final ByteBuffer memory =
      Objects.requireNonNullElseGet(
          SPARE.poll(), () -> ByteBuffer.allocateDirect(2 * BATCH_BYTES + 2 * RECORD_BYTES));

  /** Ready to be filled. */
  private final ByteBuffer sending = memory.slice(0, BATCH_BYTES);

  /** Both ready to be drained. */
  private final ByteBuffer received = memory.slice(BATCH_BYTES, BATCH_BYTES).limit(0);

  private final ByteBuffer plain = memory.slice(2 * BATCH_BYTES, 2 * RECORD_BYTES).limit(0);

  private boolean released;

  private TlsStreams(SocketChannel channel, SSLEngine engine) {
    this.channel = channel;
    this.engine = engine;
  }

  static TlsStreams handshake(SocketChannel channel, SSLEngine engine) throws IOException {
    TlsStreams streams = new TlsStreams(channel, engine);
    engine.beginHandshake();
    streams.serveEngine();
    while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
      if (!streams.unwrap()) {
        throw new EOFException("The connection was closed during the TLS handshake");
      }
    }
    return streams;
  }

  InputStream input() {
    return new ArrayInput() {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return length == 0 ? 0 : take(buffer, offset, length);
      }
    };
  }

  OutputStream output() {
    return new ArrayOutput() {
      @Override
      public void write(byte[] buffer, int offset, int length) throws IOException {
        put(ByteBuffer.wrap(buffer, offset, length));
      }

      @Override
      public void flush() throws IOException {
        send();
      }
    };
  }

  /** Close the channel first, which ends a call that is blocked. */
  synchronized void release() {
    if (!released) {
      released = true;
      SPARE.offer(memory);
      // BoringSSL's memory would wait for a finalizer.
      engine.closeOutbound();
      try {
        engine.closeInbound();
      } catch (SSLException ignored) {
        // The peer's goodbye was not waited for.
      }
    }
  }

  private void requireMemory() throws IOException {
    if (released) {
      throw new ClosedChannelException();
    }
  }

  private synchronized int take(byte[] buffer, int offset, int length) throws IOException {
    requireMemory();
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, plain.remaining());
    plain.get(buffer, offset, count);
    return count;
  }

  private synchronized void put(ByteBuffer source) throws IOException {
    requireMemory();
    while (source.hasRemaining()) {
      if (wrap(source).bytesProduced() == 0) {
        throw new SSLException("The TLS session takes no more data");
      }
    }
  }

  private boolean fill() throws IOException {
    while (!plain.hasRemaining()) {
      if (!unwrap()) {
        return plain.hasRemaining();
      }
    }
    return true;
  }

  /** Decodes a record, or reads more of one. False once the peer has closed. */
  private boolean unwrap() throws IOException {
    SSLEngineResult result;
    plain.compact();
    try {
      result = engine.unwrap(received, plain);
    } finally {
      plain.flip();
    }
    if (result.getStatus() == Status.CLOSED) {
      return false;
    }
    if (result.getStatus() == Status.BUFFER_OVERFLOW) {
      throw new SSLException("The server sent an oversized TLS record");
    }
    if (serveEngine() || result.bytesConsumed() > 0 || result.bytesProduced() > 0) {
      return true;
    }
    received.compact();
    try {
      return channel.read(received) > 0;
    } finally {
      received.flip();
    }
  }

  /** Does whatever the handshake needs short of reading, and says whether there was anything. */
  private boolean serveEngine() throws IOException {
    for (boolean served = false; ; served = true) {
      switch (engine.getHandshakeStatus()) {
        case NEED_TASK -> engine.getDelegatedTask().run();
        case NEED_WRAP -> {
          SSLEngineResult result = wrap(ByteBuffer.allocate(0));
          send();
          if (result.getStatus() == Status.CLOSED) {
            throw new SSLException("The TLS session was closed");
          }
        }
        default -> {
          return served;
        }
      }
    }
  }

  private SSLEngineResult wrap(ByteBuffer source) throws IOException {
    if (sending.remaining() < RECORD_BYTES) {
      send();
    }
    return engine.wrap(source, sending);
  }

  private synchronized void send() throws IOException {
    requireMemory();
    sending.flip();
    try {
      while (sending.hasRemaining()) {
        channel.write(sending);
      }
    } finally {
      sending.clear();
    }
  }
}
