package dev.barge.testkit.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** Stands before the shared NameNode, and makes it look like an older server, or a standby. */
public final class WebGateway implements AutoCloseable {
  public final List<String> queries = new CopyOnWriteArrayList<>();

  /** Operations that get the error of a server that does not know them. */
  public volatile List<String> unknown = List.of();

  /** Operations that fail, each with the class of its exception. */
  public volatile Map<String, String> failing = Map.of();

  /** Whether it fetches data itself and sends it on in chunks, as HttpFS does. */
  public volatile boolean relays;

  /**
   * Whether it passes a NameNode's errors on as HttpFS does most: with status 500, and no class.
   */
  public volatile boolean wrapsErrors;

  public volatile boolean standby;
  public volatile int port = AliasSite.webPort();

  /** The methods for which it decodes a path once more than it should. */
  public volatile List<String> decodesTwice = List.of();

  public volatile UnaryOperator<String> query = UnaryOperator.identity();
  public volatile UnaryOperator<String> location = UnaryOperator.identity();

  private final HttpServer server;
  private final Queue<Change> changes = new ConcurrentLinkedQueue<>();

  /** What another client does. */
  public interface Action {
    void run() throws IOException;
  }

  private record Change(String before, Action action) {}

  public WebGateway() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  public String authority() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  /**
   * Acts once, after the changes given earlier, just before a request whose query has this text.
   */
  public void before(String text, Action action) {
    changes.add(new Change(text, action));
  }

  private void serve(HttpExchange exchange) throws IOException {
    String asked = exchange.getRequestURI().getRawQuery();
    queries.add(asked);
    if (!changes.isEmpty() && asked.contains(changes.element().before())) {
      changes.remove().action().run();
    }
    String op = asked.replaceFirst("op=(\\w+).*", "$1");
    String path =
        decodesTwice.contains(exchange.getRequestMethod())
            ? encodePath(URLDecoder.decode(exchange.getRequestURI().getPath(), UTF_8))
            : exchange.getRequestURI().getRawPath();
    if (failing.containsKey(op)) {
      fail(exchange, 403, failing.get(op));
    } else if (standby) {
      fail(exchange, 403, "org.apache.hadoop.ipc.StandbyException");
    } else if (unknown.contains(op)) {
      fail(exchange, 400, "java.lang.IllegalArgumentException");
    } else {
      forward(exchange, path + "?" + query.apply(asked));
    }
  }

  private static String encodePath(String path) {
    return URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
  }

  private void forward(HttpExchange exchange, String target) throws IOException {
    HttpURLConnection real =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + port + target).toURL().openConnection();
    boolean relayed = relays && target.contains("?op=OPEN&");
    real.setInstanceFollowRedirects(relayed);
    real.setRequestMethod(exchange.getRequestMethod());
    byte[] sent = exchange.getRequestBody().readAllBytes();
    if (sent.length > 0) {
      real.setDoOutput(true);
      real.getOutputStream().write(sent);
    }
    int status = real.getResponseCode();
    if (real.getHeaderField("Location") != null) {
      exchange
          .getResponseHeaders()
          .add("Location", location.apply(real.getHeaderField("Location")));
    }
    try (InputStream in = status < 400 ? real.getInputStream() : real.getErrorStream()) {
      byte[] body = in.readAllBytes();
      if (wrapsErrors && (status == 400 || status == 403)) {
        String type = "\"javaClassName\":\"org.apache.hadoop.ipc.RemoteException\"";
        body =
            new String(body, UTF_8)
                .replaceFirst("\"javaClassName\":\"[^\"]*\"", type)
                .getBytes(UTF_8);
        status = 500;
      }
      reply(exchange, status, body, relayed);
    }
  }

  private static void fail(HttpExchange exchange, int status, String type) throws IOException {
    String json = "{\"RemoteException\":{\"javaClassName\":\"" + type + "\",\"message\":\"No\"}}";
    reply(exchange, status, json.getBytes(UTF_8), false);
  }

  private static void reply(HttpExchange exchange, int status, byte[] body, boolean chunked)
      throws IOException {
    exchange.sendResponseHeaders(status, chunked ? 0 : body.length == 0 ? -1 : body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
