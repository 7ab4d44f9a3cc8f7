package dev.barge.testkit.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hc.core5.http.impl.EnglishReasonPhraseCatalog;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.IdentityInputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.util.CharArrayBuffer;
import org.jspecify.annotations.Nullable;

/** The server's side of an HTTP/1.1 connection, raw enough to send a broken reply on purpose. */
public final class HttpConnection {
  private static final int BUFFER_BYTES = 32 * 1024;

  private final Socket socket;
  private final InputStream input;
  private final OutputStream output;
  private final SessionInputBufferImpl buffer = new SessionInputBufferImpl(8192, BUFFER_BYTES);
  private InputStream body = InputStream.nullInputStream();
  private boolean awaitsContinue;
  private boolean closing;

  public HttpConnection(Socket socket) throws IOException {
    this.socket = socket;
    this.input = socket.getInputStream();
    this.output = new TailHoldingStream(socket.getOutputStream());
  }

  /** The next request, or null when the connection is over. */
  public @Nullable RequestHead nextRequest() throws IOException {
    if (closing) {
      // Closing with unread input would reset the connection and could destroy the reply.
      socket.shutdownOutput();
      awaitHangUp();
      return null;
    }
    String[] requestLine = readLine().split(" ", -1);
    if (requestLine.length != 3) {
      throw new ProtocolException("Malformed request line");
    }
    Map<String, String> headers = new TreeMap<>();
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String[] header = line.split(":", 2);
      if (header.length != 2) {
        throw new ProtocolException("Malformed header");
      }
      // Interned, as a request log keeps the same few names many thousand times.
      headers.merge(
          header[0].toLowerCase(Locale.ROOT).intern(), header[1].trim(), (a, b) -> a + "," + b);
    }
    var head =
        new RequestHead(requestLine[0], requestLine[1], Collections.unmodifiableMap(headers));
    if (head.contentLength() < 0) {
      throw new ProtocolException("Malformed Content-Length");
    }
    body =
        head.header("transfer-encoding").equalsIgnoreCase("chunked")
            ? new ChunkedInputStream(buffer, input)
            : new ContentLengthInputStream(buffer, input, head.contentLength());
    awaitsContinue = head.header("expect").equalsIgnoreCase("100-continue");
    closing = head.header("connection").equalsIgnoreCase("close");
    return head;
  }

  private String readLine() throws IOException {
    var line = new CharArrayBuffer(128);
    if (buffer.readLine(line, input) < 0) {
      throw new EOFException();
    }
    return line.toString();
  }

  /** The request's body. A client that waits for permission to send it is given that now. */
  public InputStream body() throws IOException {
    if (awaitsContinue) {
      awaitsContinue = false;
      output.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      output.flush();
    }
    return body;
  }

  /** Everything the client sends from here on, unframed. */
  public InputStream remainingInput() {
    return new IdentityInputStream(buffer, input);
  }

  /** Reads and ignores input until the client gives up. */
  public void awaitHangUp() throws IOException {
    input.transferTo(OutputStream.nullOutputStream());
  }

  /** Skips what is left of the request, and returns the head of a reply for the caller to send. */
  public byte[] replyHead(int status, Map<String, String> headers, long bodyLength)
      throws IOException {
    if (awaitsContinue) {
      closing = true; // The client may or may not send its body now, so framing is lost.
    } else {
      body.close();
    }
    String reason = EnglishReasonPhraseCatalog.INSTANCE.getReason(status, Locale.ROOT);
    var head =
        new StringBuilder("HTTP/1.1 " + status + " " + Objects.toString(reason, "Error") + "\r\n");
    headers.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    if (status != 204 && status != 304) {
      head.append("Content-Length: ").append(bodyLength).append("\r\n");
    }
    if (closing) {
      head.append("Connection: close\r\n");
    }
    return head.append("\r\n").toString().getBytes(ISO_8859_1);
  }

  /** Where replies go. The end of what is written stays unsent until it is flushed. */
  public OutputStream output() {
    return output;
  }

  public void reply(int status, Map<String, String> headers, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    output.write(replyHead(status, headers, bytes.length));
    output.write(bytes);
    output.flush();
  }

  /** Never bypasses its buffer, so a server can finish its books before the client sees the end. */
  private static final class TailHoldingStream extends BufferedOutputStream {
    TailHoldingStream(OutputStream output) {
      super(output, BUFFER_BYTES + 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; done += BUFFER_BYTES) {
        super.write(bytes, offset + done, Math.min(BUFFER_BYTES, length - done));
      }
    }
  }
}
