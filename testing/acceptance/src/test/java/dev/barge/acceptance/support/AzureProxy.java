package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import dev.barge.testkit.site.AzureSite;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands before Azurite, to count requests and to add the faults and features that it lacks. */
public final class AzureProxy implements AutoCloseable {
  private static final Set<String> FRAMING =
      Set.of("host", "connection", "keep-alive", "content-length", "transfer-encoding", "expect");
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private final URI azurite = AzureSite.azurite().endpoint();
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final Queue<String> operations = new ConcurrentLinkedQueue<>();
  private final LoopbackServer server =
      LoopbackServer.start("azure-proxy", (s, socket) -> serve(socket));

  /** A request. A rule may change its headers and body. */
  public static final class Call {
    final String method;
    public final Map<String, String> headers;
    public final byte[] body;
    public String target;

    public Call(RequestHead head, byte[] body) {
      this.method = head.method();
      this.target = head.target();
      this.headers = new HashMap<>(head.headers());
      this.body = body;
    }

    /** Such as "PUT", "PUT block" or "GET list". */
    public String operation() {
      return (method + " " + query("comp")).strip();
    }

    public String blob() {
      String[] parts = URI.create(target).getPath().split("/", 4);
      return parts.length == 4 ? parts[3] : "";
    }

    public String query(String name) {
      Matcher found = Pattern.compile("[?&]" + name + "=([^&]*)").matcher(target);
      return found.find() ? URLDecoder.decode(found.group(1), UTF_8) : "";
    }

    boolean isBarges() {
      return "barge".equals(headers.get("user-agent"));
    }

    /** Replaces the request's own proof, which a change to its headers would break. */
    public Call authorizedBy(String sas) {
      headers.remove("authorization");
      target += (target.contains("?") ? "&" : "?") + sas;
      return this;
    }
  }

  /** A reply, whose headers and body a rule may change. */
  public static final class Reply {
    public final int status;
    public final Map<String, String> headers = new HashMap<>();
    public byte[] body;

    public Reply(int status, byte[] body) {
      this.status = status;
      this.body = body;
    }

    public static Reply error(int status, String code) {
      Reply reply = xml(status, "<Error><Code>" + code + "</Code><Message>No.</Message></Error>");
      reply.headers.put("x-ms-error-code", code);
      return reply;
    }

    /** With the byte-order mark that Azure sends and Azurite does not. */
    public static Reply xml(int status, String document) {
      Reply reply =
          new Reply(
              status,
              ("\ufeff<?xml version=\"1.0\" encoding=\"utf-8\"?>" + document).getBytes(UTF_8));
      reply.headers.put("content-type", "application/xml");
      return reply;
    }
  }

  public interface Server {
    Reply answer(Call call) throws IOException, InterruptedException;
  }

  /** Answers a request itself, or through the next. Null hangs up. */
  public interface Rule {
    Reply answer(Call call, Server next) throws IOException, InterruptedException;
  }

  public URI endpoint() {
    return server.endpoint();
  }

  /** A later rule sees a request before an earlier one does. */
  public void add(Rule rule) {
    rules.add(0, rule);
  }

  /** Applies a rule to Barge's first requests of a kind, and returns how many it has had. */
  public AtomicInteger on(String operation, int times, Rule rule) {
    AtomicInteger hits = new AtomicInteger();
    add(
        (call, next) ->
            call.isBarges()
                    && call.operation().equals(operation)
                    && hits.getAndUpdate(n -> Math.min(n + 1, times)) < times
                ? rule.answer(call, next)
                : next.answer(call));
    return hits;
  }

  /** Barge's requests since this was last asked. */
  public List<String> takeOperations() {
    List<String> taken = List.copyOf(operations);
    operations.clear();
    return taken;
  }

  private void serve(Socket socket) throws IOException, InterruptedException {
    HttpConnection connection = new HttpConnection(socket);
    for (RequestHead head = connection.nextRequest();
        head != null;
        head = connection.nextRequest()) {
      Call call = new Call(head, connection.body().readAllBytes());
      if (call.isBarges()) {
        operations.add(call.operation());
      }
      Reply reply = answer(call, List.copyOf(rules));
      if (reply == null) {
        return;
      }
      boolean bare = call.method.equals("HEAD");
      long length =
          bare
              ? Long.parseLong(reply.headers.getOrDefault("content-length", "0"))
              : reply.body.length;
      reply.headers.keySet().removeAll(FRAMING);
      connection.output().write(connection.replyHead(reply.status, reply.headers, length));
      connection.output().write(reply.body, 0, bare ? 0 : reply.body.length);
      connection.output().flush();
    }
  }

  private Reply answer(Call call, List<Rule> left) throws IOException, InterruptedException {
    return left.isEmpty()
        ? forward(call)
        : left.get(0).answer(call, passed -> answer(passed, left.subList(1, left.size())));
  }

  private Reply forward(Call call) throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(azurite + call.target))
            .method(call.method, HttpRequest.BodyPublishers.ofByteArray(call.body));
    call.headers.forEach(
        (name, value) -> {
          if (!FRAMING.contains(name)) {
            request.header(name, value);
          }
        });
    HttpResponse<byte[]> response =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    Reply reply = new Reply(response.statusCode(), response.body());
    response
        .headers()
        .map()
        .forEach((name, values) -> reply.headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    return reply;
  }

  @Override
  public void close() {
    server.close();
  }
}
