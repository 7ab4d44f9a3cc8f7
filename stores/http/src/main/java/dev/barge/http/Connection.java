package dev.barge.http;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParserFactory;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection, direct or through a proxy. It blocks until interrupted. */
final class Connection extends DefaultBHttpClientConnection {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(64 * 1024).setMaxHeaderCount(1000).build();
  private static final int MAX_HEAD_CHARACTERS = 1 << 20;

  private final SocketChannel channel;
  private final Runnable release;

  private Connection(SocketChannel channel, InputStream in, OutputStream out, Runnable release)
      throws IOException {
    super(
        LIMITS,
        StandardCharsets.UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE),
        StandardCharsets.UTF_8.newEncoder(),
        /* incomingContentStrategy= */ null,
        /* outgoingContentStrategy= */ null,
        /* requestWriterFactory= */ null,
        // The default one has limits of its own, which an object with much metadata passes.
        new DefaultHttpResponseParserFactory(LIMITS));
    this.channel = channel;
    this.release = release;
    bind(
        new SocketHolder(channel.socket()) {
          @Override
          protected InputStream getInputStream(Socket socket) {
            return in;
          }

          @Override
          protected OutputStream getOutputStream(Socket socket) {
            return out;
          }
        });
  }

  static Connection open(Origin origin, @Nullable Proxy proxy, @Nullable Tls tls)
      throws IOException, HttpException {
    SocketChannel channel =
        proxy == null
            ? SocketConnector.connect(origin.host(), origin.port())
            : SocketConnector.connect(proxy.host(), proxy.port());
    try {
      if (tls == null) {
        return plain(channel);
      }
      if (proxy != null) {
        plain(channel).tunnel(origin.host() + ":" + origin.port(), proxy);
      }
      TlsStreams streams =
          TlsStreams.handshake(channel, tls.newEngine(origin.host(), origin.port()));
      return new Connection(channel, streams.input(), streams.output(), streams::release);
    } catch (IOException | HttpException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static Connection plain(SocketChannel channel) throws IOException {
    return new Connection(
        channel, channel.socket().getInputStream(), channel.socket().getOutputStream(), () -> {});
  }

  private void tunnel(String authority, Proxy proxy) throws IOException, HttpException {
    ClassicHttpRequest request =
        new BasicClassicHttpRequest("CONNECT", (org.apache.hc.core5.http.HttpHost) null, authority);
    request.addHeader("host", authority);
    authorize(request, proxy);
    int status = exchange(request).getCode();
    if (status != 200) {
      throw new StoreException(
          status >= 500 ? StoreException.Kind.UNAVAILABLE : StoreException.Kind.DENIED,
          authority,
          "the proxy %s answered %s. Check the proxy settings and password."
              .formatted(proxy, status));
    }
  }

  static void authorize(ClassicHttpRequest request, Proxy proxy) {
    String authorization = proxy.authorization();
    if (authorization != null) {
      request.addHeader("proxy-authorization", authorization);
    }
  }

  /** Sends a request and reads the head of the reply. */
  ClassicHttpResponse exchange(ClassicHttpRequest request) throws IOException, HttpException {
    try {
      sendRequestHeader(request);
      sendRequestEntity(request);
      flush();
    } catch (StoreException sourceFailed) {
      throw sourceFailed;
    } catch (IOException e) {
      return refusal(e);
    }
    ClassicHttpResponse response = receiveResponseHeader();
    while (response.getCode() < 200) {
      response = receiveResponseHeader();
    }
    requireShortHead(response);
    return response;
  }

  private static void requireShortHead(ClassicHttpResponse response) throws IOException {
    int characters = 0;
    for (Header header : response.getHeaders()) {
      characters += header.getName().length() + header.getValue().length();
    }
    if (characters > MAX_HEAD_CHARACTERS) {
      throw new IOException(
          "The reply's headers are longer than " + MAX_HEAD_CHARACTERS + " characters");
    }
  }

  /** A server that refuses an upload may say why and hang up while the body is still going out. */
  private ClassicHttpResponse refusal(IOException writeFailure) throws IOException {
    try {
      ClassicHttpResponse response = receiveResponseHeader();
      if (response.getCode() >= 300) {
        response.setHeader("connection", "close");
        return response;
      }
    } catch (IOException | HttpException e) {
      writeFailure.addSuppressed(e);
    }
    throw writeFailure;
  }

  void discard() {
    try {
      channel.close();
    } catch (IOException ignored) {
      // Nothing more is wanted from it.
    }
    release.run();
  }
}
