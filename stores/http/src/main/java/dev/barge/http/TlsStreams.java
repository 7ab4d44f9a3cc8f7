package dev.barge.http;

import dev.barge.store.ArrayOutput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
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

  private final SocketChannel channel;
  private final SSLEngine engine;

  /** Ready to be filled. */
  private final ByteBuffer sending = ByteBuffer.allocateDirect(BATCH_BYTES);

  /** Both ready to be drained. */
  private final ByteBuffer received = ByteBuffer.allocateDirect(BATCH_BYTES).limit(0);

  private final ByteBuffer plain = ByteBuffer.allocateDirect(RECORD_BYTES * 2).limit(0);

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
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return fill() ? plain.get() & 0xff : -1;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        if (length == 0) {
          return 0;
        }
        if (!fill()) {
          return -1;
        }
        int count = Math.min(length, plain.remaining());
        plain.get(buffer, offset, count);
        return count;
      }
    };
  }

  OutputStream output() {
    return new ArrayOutput() {
      @Override
      public void write(byte[] buffer, int offset, int length) throws IOException {
        ByteBuffer source = ByteBuffer.wrap(buffer, offset, length);
        while (source.hasRemaining()) {
          if (wrap(source).bytesProduced() == 0) {
            throw new SSLException("The TLS session takes no more data");
          }
        }
      }

      @Override
      public void flush() throws IOException {
        send();
      }
    };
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

  private void send() throws IOException {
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
