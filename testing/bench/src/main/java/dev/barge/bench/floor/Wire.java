package dev.barge.bench.floor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.util.Locale;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import org.conscrypt.Conscrypt;

/** HTTP over one TLS connection, in direct buffers. */
final class Wire {
  private static final int RECORD_BYTES = 17 * 1024;

  private final SocketChannel channel;
  private final SSLEngine engine;
  private final ByteBuffer sending = ByteBuffer.allocateDirect(Floor.BUFFER_BYTES);
  private final ByteBuffer received = ByteBuffer.allocateDirect(Floor.BUFFER_BYTES).limit(0);
  private final ByteBuffer plain = ByteBuffer.allocateDirect(Floor.BUFFER_BYTES).limit(0);

  Wire(URI endpoint) throws IOException, GeneralSecurityException {
    channel = SocketChannel.open(new InetSocketAddress(endpoint.getHost(), endpoint.getPort()));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    SSLContext context = SSLContext.getInstance("TLS", Conscrypt.newProvider());
    context.init(null, null, null);
    engine = context.createSSLEngine(endpoint.getHost(), endpoint.getPort());
    engine.setUseClientMode(true);
    engine.beginHandshake();
    while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
      if (engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
        engine.wrap(ByteBuffer.allocate(0), sending);
        flush();
      } else {
        decrypt();
      }
    }
  }

  void request(String method, String target, long length) throws IOException {
    String head = " HTTP/1.1\r\nhost: sink\r\ncontent-length: " + length + "\r\n\r\n";
    write(ISO_8859_1.encode(method + " " + target + head));
  }

  void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      if (sending.remaining() < RECORD_BYTES) {
        flush();
      }
      engine.wrap(bytes, sending);
    }
  }

  private void flush() throws IOException {
    for (sending.flip(); sending.hasRemaining(); ) {
      channel.write(sending);
    }
    sending.clear();
  }

  /** Ends the request, and passes on the reply's body. */
  void reply(Floor.Output body) throws IOException {
    flush();
    StringBuilder head = new StringBuilder();
    while (head.lastIndexOf("\r\n\r\n") < 0) {
      fill(1);
      head.append((char) plain.get());
    }
    String text = head.toString().toLowerCase(Locale.ROOT);
    if (!text.startsWith("http/1.1 200")) {
      throw new IOException(text);
    }
    for (long left = Long.parseLong(text.replaceFirst("(?s).*content-length: (\\d+).*", "$1"));
        left > 0; ) {
      fill(left);
      left -= plain.remaining();
      body.write(plain);
    }
  }

  private void fill(long wanted) throws IOException {
    while (!plain.hasRemaining()
        || (plain.remaining() < wanted && plain.limit() < plain.capacity() - RECORD_BYTES)) {
      decrypt();
    }
  }

  private void decrypt() throws IOException {
    if (!plain.hasRemaining()) {
      plain.limit(0);
    }
    int start = plain.position();
    plain.position(plain.limit()).limit(plain.capacity());
    SSLEngineResult result = engine.unwrap(received, plain);
    boolean advanced = result.bytesConsumed() + result.bytesProduced() > 0;
    plain.flip().position(start);
    if (!advanced && engine.getHandshakeStatus() != HandshakeStatus.NEED_WRAP) {
      if (channel.read(received.compact()) < 0) {
        throw new EOFException();
      }
      received.flip();
    }
  }
}
