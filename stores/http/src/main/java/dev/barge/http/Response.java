package dev.barge.http;

import dev.barge.store.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpVersion;
import org.jspecify.annotations.Nullable;

/** A reply. Closing it frees its connection, for reuse if the body was read to its end. */
public final class Response implements AutoCloseable {
  /** A page of a thousand fully escaped keys is about 4 MiB. */
  private static final int MAX_DOCUMENT_BYTES = 16 << 20;

  /** Every request in flight can get one at the same time. */
  private static final int MAX_ERROR_BYTES = 256 << 10;

  /** The JDK keeps a native buffer of each thread's largest read. */
  private static final int MAX_READ_BYTES = 128 * 1024;

  private final ClassicHttpResponse message;
  private final Map<String, String> requestHeaders;
  private final Connection connection;
  private final Route route;
  private final InputStream body;
  private long unread;
  private boolean closed;
  private byte @Nullable [] errorBody;

  Response(
      ClassicHttpResponse message,
      Map<String, String> requestHeaders,
      Connection connection,
      Route route)
      throws IOException {
    this.requestHeaders = requestHeaders;
    this.message = message;
    this.connection = connection;
    this.route = route;
    HttpEntity entity = message.getEntity();
    this.body = entity == null ? InputStream.nullInputStream() : entity.getContent();
    this.unread = entity == null ? 0 : entity.getContentLength();
  }

  public Route route() {
    return route;
  }

  public int status() {
    return message.getCode();
  }

  public @Nullable String header(String name) {
    Header header = message.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** Every header, by lower-case name. */
  public Map<String, String> headers() {
    Map<String, String> all = new HashMap<>();
    for (Header header : message.getHeaders()) {
      all.merge(
          header.getName().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + "," + b);
    }
    return all;
  }

  /** The server's text, less any key, token or signature that it quotes from the request. */
  public String withoutSecrets(String text) {
    Secrets secrets = new Secrets();
    requestHeaders.forEach(
        (name, value) -> {
          if (name.matches(".*(authorization|-token|-key)")) {
            secrets.add(value);
            secrets.add(
                value
                    .replaceFirst("(?i).*(bearer |signature=\"?|sharedkey .*:)", "")
                    .replace("\"", ""));
          }
        });
    return secrets.hideIn(text).replaceAll("\\bsig=[^&\\s]+", "sig=***");
  }

  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = body.read(buffer, offset, Math.min(length, MAX_READ_BYTES));
    if (count > 0 && unread > 0) {
      unread -= count;
    }
    return count;
  }

  public byte[] document() throws IOException {
    int most = status() < 300 ? MAX_DOCUMENT_BYTES : MAX_ERROR_BYTES;
    byte[] bytes = body.readNBytes(most + 1);
    if (bytes.length > most) {
      throw new IOException("The reply is longer than " + most + " bytes");
    }
    unread = 0;
    return bytes;
  }

  /** Closes the reply. Empty if it cannot be read, and the status must do. */
  public byte[] errorBody() {
    if (errorBody == null) {
      try {
        errorBody = document();
      } catch (IOException e) {
        errorBody = new byte[0];
      } finally {
        close();
      }
    }
    return errorBody;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    // MinIO hangs up after a failed precondition, and does not say that it will.
    if (unread == 0
        && status() != 412
        && HttpVersion.HTTP_1_1.equals(message.getVersion())
        && !"close".equalsIgnoreCase(header("connection"))) {
      route.giveBack(connection);
    } else {
      connection.discard();
    }
  }
}
