package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import dev.barge.testkit.net.Tunnel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A forward proxy for absolute-form requests and CONNECT. It reaches only loopback, and answers 403
 * to any other target without resolving it.
 */
public final class HttpProxy implements AutoCloseable {
  private static final Pattern ABSOLUTE_FORM = Pattern.compile("http://([^/?]+)(.*)");
  private static final Pattern AUTHORITY = Pattern.compile("(.+?)(?::(\\d{1,5}))?");
  private static final Pattern LOOPBACK_V4 =
      Pattern.compile("127(\\.(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)){3}");
  private static final Set<String> HOP_HEADERS =
      Set.of("connection", "keep-alive", "proxy-connection", "proxy-authorization");

  private final @Nullable String authorization;
  private final AtomicInteger forwarded = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private final LoopbackServer server;

  private HttpProxy(@Nullable String authorization) {
    this.authorization = authorization;
    this.server = LoopbackServer.start("http-proxy", this::serve);
  }

  public static HttpProxy start() {
    return new HttpProxy(null);
  }

  /** A proxy that demands Basic authentication. */
  public static HttpProxy start(String user, String password) {
    return new HttpProxy(
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
  }

  public URI endpoint() {
    return server.endpoint();
  }

  public int port() {
    return server.port();
  }

  /** Requests passed on. A CONNECT counts once, whatever goes through it. */
  public int requestCount() {
    return forwarded.get();
  }

  /** Requests turned away for their credentials or their target. */
  public int refusedCount() {
    return refused.get();
  }

  private void serve(LoopbackServer owner, Socket socket) throws IOException {
    var client = new HttpConnection(socket);
    for (RequestHead head = client.nextRequest(); head != null; head = client.nextRequest()) {
      if (authorization == null || authorization.equals(head.header("proxy-authorization"))) {
        if (forward(owner, socket, client, head)) {
          return;
        }
      } else {
        refused.incrementAndGet();
        client.reply(407, Map.of("Proxy-Authenticate", "Basic realm=\"proxy\""), "");
      }
    }
  }

  /** Returns whether the request was passed on, which uses up the connection. */
  private boolean forward(
      LoopbackServer owner, Socket socket, HttpConnection client, RequestHead head)
      throws IOException {
    boolean connect = head.method().equals("CONNECT");
    Matcher url = ABSOLUTE_FORM.matcher(connect ? "http://" + head.target() : head.target());
    InetSocketAddress target = url.matches() ? loopbackTarget(url.group(1)) : null;
    if (target == null) {
      refused.incrementAndGet();
      client.reply(403, Map.of(), "");
      return false;
    }
    Tunnel tunnel;
    try {
      tunnel = new Tunnel(owner, target.getAddress(), target.getPort());
    } catch (IOException e) {
      client.reply(502, Map.of(), "");
      return false;
    }
    try (tunnel) {
      forwarded.incrementAndGet();
      OutputStream toClient = socket.getOutputStream();
      if (connect) {
        toClient.write("HTTP/1.1 200 Connection established\r\n\r\n".getBytes(ISO_8859_1));
      } else {
        tunnel.send(originForm(head, url.group(2)));
      }
      tunnel.relay(
          client.remainingInput(), toClient, InputStream::transferTo, InputStream::transferTo);
    }
    return true;
  }

  /** Asks the server to close after its reply, so that the reply needs no parsing here. */
  private static byte[] originForm(RequestHead head, String path) {
    var text =
        new StringBuilder(
            head.method() + (path.startsWith("/") ? " " : " /") + path + " HTTP/1.1\r\n");
    head.headers()
        .forEach(
            (name, value) -> {
              if (!HOP_HEADERS.contains(name)) {
                text.append(name).append(": ").append(value).append("\r\n");
              }
            });
    return text.append("connection: close\r\n\r\n").toString().getBytes(ISO_8859_1);
  }

  /** Judges {@code host[:port]} by its spelling alone. Null unless it is plainly loopback. */
  static @Nullable InetSocketAddress loopbackTarget(String authority) {
    Matcher parts = AUTHORITY.matcher(authority);
    if (!parts.matches()) {
      return null;
    }
    String host =
        parts.group(1).equalsIgnoreCase("localhost") ? LoopbackServer.HOST : parts.group(1);
    int port = parts.group(2) == null ? 80 : Integer.parseInt(parts.group(2));
    boolean literal = host.equals("[::1]") || LOOPBACK_V4.matcher(host).matches();
    return literal && port <= 0xFFFF ? new InetSocketAddress(host, port) : null;
  }

  @Override
  public void close() {
    server.close();
  }
}
