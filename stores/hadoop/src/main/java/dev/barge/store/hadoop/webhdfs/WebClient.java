package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Body;
import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Proxy;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.RouteProbes;
import dev.barge.http.Tls;
import dev.barge.store.Delegation;
import dev.barge.store.Lazy;
import dev.barge.store.Probe;
import dev.barge.store.Probes;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.CallLimiter;
import dev.barge.store.hadoop.DelegationTokens;
import dev.barge.store.hadoop.HadoopPaths;
import dev.barge.store.hadoop.HadoopTrustStore;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** Sends WebHDFS requests to the active NameNode, and follows it to the DataNodes. */
final class WebClient implements AutoCloseable {
  /** Up to here, saving a request is worth more than using a DataNode that holds the bytes. */
  static final long SMALL_BYTES = 1 << 20;

  private static final String PREFIX = "/webhdfs/v1/";

  private final WebAddress address;
  private final Settings settings;
  private final WebLogin login;
  private final @Nullable DelegationTokens delegationTokens;
  private final @Nullable Tls tls;
  private final String csrfHeader;
  private final Map<Origin, Route> routes = new ConcurrentHashMap<>();
  private final PathEncoding encoding = new PathEncoding();
  private final CallLimiter calls = new CallLimiter();

  private final Redirects redirects = new Redirects();
  private volatile int active;

  /** The NameNode that has last shown that it takes writes. */
  private volatile @Nullable Origin writable;

  /** Got with Kerberos, and used in its place. Empty if the server issues none. */
  private final Lazy<String> ownToken = new Lazy<>();

  /** One operation on one path. */
  record Request(String method, String op, String path, Map<String, String> parameters) {
    static Request of(String method, String op, String path, String... namesAndValues) {
      Map<String, String> parameters = new LinkedHashMap<>();
      for (int i = 0; i < namesAndValues.length; i += 2) {
        parameters.put(namesAndValues[i], namesAndValues[i + 1]);
      }
      return new Request(method, op, path, parameters);
    }
  }

  WebClient(WebAddress address, Configuration configuration, Settings settings) throws IOException {
    this.address = address;
    this.settings = settings;
    this.tls = address.secure() ? HadoopTrustStore.tls(configuration, settings) : null;
    this.login = new WebLogin(address, configuration, settings);
    this.delegationTokens = login.delegationTokens(configuration, new Tokens());
    this.csrfHeader =
        configuration.getTrimmed("dfs.webhdfs.rest-csrf.custom-header", "X-XSRF-HEADER");
  }

  Json json(Request request) throws IOException {
    try (Response reply = send(request, null)) {
      return Json.parse(reply.document());
    }
  }

  Json status(String path) throws IOException {
    return json(Request.of("GET", "GETFILESTATUS", path)).object("FileStatus");
  }

  /** For an operation that answers yes or no. */
  boolean done(Request request) throws IOException {
    return json(request).required("boolean").equals("true");
  }

  /** For an operation that has no answer. */
  void run(Request request, @Nullable Body body) throws IOException {
    try (Response reply = send(request, body)) {
      reply.document();
    }
  }

  /** Returns a reply of success, which the caller closes. A body goes only to the DataNode. */
  Response send(Request request, @Nullable Body body) throws IOException {
    return send(request, body, /* anyDataNode= */ false);
  }

  /** With {@code anyDataNode}, the one that served a like request will do. */
  Response send(Request request, @Nullable Body body, boolean anyDataNode) throws IOException {
    HadoopPaths.refuseReserved(request.path(), uri(request));
    String token = token();
    try {
      Call<Redirects.Answer> question = () -> ask(request, token, body != null);
      Redirects.Answer answer =
          anyDataNode ? redirects.answer(request, token, question) : question.run();
      if (!(answer instanceof Redirects.Redirect redirect)) {
        return ((Redirects.Reply) answer).response();
      }
      try {
        return follow(request, redirect.from(), redirect.location(), token, body);
      } catch (IOException e) {
        redirects.forget();
        throw e;
      }
    } catch (SecretManager.InvalidToken e) {
      throw expired(request, token, e);
    }
  }

  private Redirects.Answer ask(Request request, @Nullable String token, boolean hasBody)
      throws IOException {
    Response first = askNameNodes(request, token);
    if (first.status() < 300 && !hasBody) {
      return new Redirects.Reply(first);
    }
    String location;
    try (first) {
      location = first.header("location");
      first.document();
    }
    if (first.status() < 300 || location == null) {
      throw StoreException.invalid(uri(request), "the server named no DataNode. Check the port.");
    }
    return new Redirects.Redirect(first.route().origin(), location);
  }

  private StoreException expired(Request request, @Nullable String token, IOException error) {
    String reason = "the delegation token was refused: " + StoreException.summary(error) + ".";
    if (!login.usesKerberos()) {
      return StoreException.expired(uri(request), reason + " Get a new one, and run again.", null);
    }
    if (Objects.equals(token, ownToken.peek())) {
      ownToken.forget();
    }
    return StoreException.unavailable(uri(request), reason);
  }

  /** Without a token of ours, the NameNode would issue and keep one for every file. */
  private @Nullable String token() throws IOException {
    if (!login.usesKerberos()) {
      return login.givenToken();
    }
    String token = ownToken.get(this::fetchToken);
    return token.isEmpty() ? null : token;
  }

  private String fetchToken(String... parameters) throws IOException {
    Request request = Request.of("GET", "GETDELEGATIONTOKEN", "", parameters);
    try (Response reply = askNameNodes(request, null)) {
      String token = Json.parse(reply.document()).object("Token").textOrEmpty("urlString");
      settings.secrets().add(token);
      return token;
    }
  }

  Optional<Delegation> delegate(String store) throws IOException {
    return delegationTokens == null
        ? Optional.empty()
        : Optional.of(delegationTokens.delegate(store));
  }

  /** Tokens for other processes. Hadoop's own way to renew and cancel them has not our trust. */
  private final class Tokens implements DelegationTokens.Issuer {
    @Override
    public void addTokens(String renewer, Credentials tokens) throws IOException {
      String text = login.usesKerberos() ? fetchToken("renewer", renewer) : "";
      if (!text.isEmpty()) {
        Token<?> token = new Token<>();
        token.decodeFromUrlString(text);
        Origin first = address.origins().get(0);
        token.setService(new Text(first.host() + ":" + first.port()));
        settings.secrets().add(token.encodeToUrlString());
        tokens.addToken(token.getService(), token);
      }
    }

    @Override
    public long renew(Token<?> token, Configuration unused) throws IOException {
      Request request =
          Request.of("PUT", "RENEWDELEGATIONTOKEN", "", "token", token.encodeToUrlString());
      try (Response reply = askNameNodes(request, null)) {
        return Long.parseLong(Json.parse(reply.document()).required("long"));
      }
    }

    @Override
    public void cancel(Token<?> token, Configuration unused) throws IOException {
      cancelToken(token.encodeToUrlString());
    }
  }

  private String target(Request request, String path, @Nullable String token) throws IOException {
    Map<String, String> query = new LinkedHashMap<>(Map.of("op", request.op()));
    query.putAll(request.parameters());
    if (token != null) {
      query.put("delegation", token);
    } else {
      login.addNames(query);
    }
    return PREFIX + PercentEncoding.encodePath(path) + PercentEncoding.query(query);
  }

  private Response askNameNodes(Request request, @Nullable String token) throws IOException {
    return calls.run(() -> askActive(request, token));
  }

  /** Goes on to the next NameNode at once only if the last cannot have acted. */
  private Response askActive(Request request, @Nullable String token) throws IOException {
    List<Origin> origins = address.origins();
    int first = active;
    for (int tried = 1; ; tried++) {
      int index = (first + tried - 1) % origins.size();
      try {
        Origin origin = origins.get(index);
        if (origins.size() > 1 && !origin.equals(writable)) {
          requireWritable(origin, request, token);
        }
        String path = request.path();
        if (request.method().equals("GET")) {
          Request status = Request.of("GET", "GETFILESTATUS", path);
          path = encoding.of(path, origin, absent -> askOne(origin, status, absent, token).close());
        }
        return askOne(origin, request, path, token);
      } catch (StandbyException | StoreException e) {
        if (e instanceof StoreException failure && failure.isAnswer()) {
          throw e;
        }
        active = (index + 1) % origins.size();
        boolean untouched =
            e instanceof StandbyException
                || e.getCause() instanceof ConnectException
                || e.getCause() instanceof UnknownHostException;
        if (!untouched || tried == origins.size()) {
          throw e;
        }
      }
    }
  }

  /** Sends the given path. A failure is still that of the request's own. */
  private Response askOne(Origin nameNode, Request request, String path, @Nullable String token)
      throws IOException {
    return exchange(request, nameNode, target(request, path, token), token == null, null);
  }

  /**
   * An observer answers reads as the active NameNode does, but from behind. Only a write tells them
   * apart, so this sets no time on a file that does not exist.
   */
  private void requireWritable(Origin origin, Request subject, @Nullable String token)
      throws IOException {
    Request write = Request.of("PUT", "SETTIMES", subject.path());
    try {
      askOne(origin, write, UUID.randomUUID().toString(), token).close();
    } catch (IOException e) {
      if (WebErrors.isNoAnswer(e)) {
        throw e;
      }
    }
    writable = origin;
  }

  private Response follow(
      Request request, Origin from, String location, @Nullable String token, @Nullable Body body)
      throws IOException {
    int path = location.indexOf('/', location.indexOf("://") + "://".length());
    int prefix = location.indexOf(PREFIX);
    int query = location.indexOf('?');
    if (!location.startsWith("http") || path < 0 || prefix < path || query < prefix) {
      throw StoreException.invalid(
          uri(request), "the server redirects to something that is not WebHDFS. Check the port.");
    }
    Origin to =
        Origin.of(Origin.parse(location.substring(0, path), false, "the DataNode's address"));
    if (to.secure() != from.secure()) {
      throw StoreException.invalid(
          uri(request),
          "the server redirects from %s to %s. Check the scheme and dfs.http.policy."
              .formatted(from, to));
    }
    // The NameNode leaves a plus sign as it is, which older DataNodes take for a space.
    String root = location.substring(path, prefix) + PREFIX;
    String parameters = location.substring(query);
    boolean mayNegotiate = token == null && to.equals(from);
    String read = parameters.replaceFirst("(?<=[?&]op=)\\w+", "OPEN");
    String name =
        encoding.of(
            request.path(),
            to,
            absent ->
                exchange(
                        Request.of("GET", "OPEN", request.path()),
                        to,
                        root + PercentEncoding.encodePath(absent) + read,
                        mayNegotiate,
                        null)
                    .close());
    Response reply =
        exchange(
            request, to, root + PercentEncoding.encodePath(name) + parameters, mayNegotiate, body);
    if (reply.status() >= 300) {
      reply.close();
      throw StoreException.invalid(uri(request), to + " redirects again. Check the address.");
    }
    return reply;
  }

  private Response exchange(
      Request request, Origin origin, String target, boolean mayNegotiate, @Nullable Body body)
      throws IOException {
    Map<String, String> headers = new HashMap<>(Map.of(csrfHeader, "barge"));
    if (body != null) {
      headers.put("content-type", "application/octet-stream");
    }
    if (mayNegotiate && login.usesKerberos()) {
      headers.put("authorization", login.negotiate(origin));
    }
    Route route = route(origin);
    Response reply;
    try {
      reply = route.exchange(request.method(), target, headers, body);
    } catch (IOException e) {
      throw route.explain(
          uri(request),
          e,
          address.origins().contains(origin)
              ? "Check the name; for a nameservice, set HADOOP_CONF_DIR."
              : "WebHDFS needs to reach every DataNode by its name.");
    }
    if (reply.status() < 400) {
      return reply;
    }
    try (reply) {
      throw WebErrors.of(reply, uri(request));
    }
  }

  private Route route(Origin origin) throws StoreException {
    Route known = routes.get(origin);
    if (known != null) {
      return known;
    }
    Proxy proxy = Proxy.fromEnvironment(settings, origin.secure(), origin.host());
    return routes.computeIfAbsent(origin, unused -> new Route(origin, proxy, tls, settings.gate()));
  }

  /** One of several NameNodes may be down with no harm done, so those wait for an answer. */
  Probes probes() throws StoreException {
    if (address.origins().size() == 1) {
      return Probes.of(probesOf(route(address.origins().get(0))));
    }
    // Of several NameNodes, only the one that answers need be in reach.
    return Probes.NONE.withLater(
        () -> {
          Route answered = routes.get(address.origins().get(active));
          return answered == null ? List.of() : probesOf(answered);
        });
  }

  /** Only Kerberos minds the clock. */
  private List<Probe> probesOf(Route route) {
    return RouteProbes.of(route).stream()
        .filter(probe -> login.usesKerberos() || !probe.step().equals("clock"))
        .toList();
  }

  String uri(Request request) {
    return address.root() + request.path();
  }

  @Override
  public void close() {
    if (delegationTokens != null) {
      delegationTokens.close();
    }
    login.close();
    String token = ownToken.peek();
    if (token != null && !token.isEmpty()) {
      DelegationTokens.cancelBriefly(() -> cancelToken(token));
    }
    routes.values().forEach(Route::close);
  }

  private void cancelToken(String token) {
    try {
      askNameNodes(Request.of("PUT", "CANCELDELEGATIONTOKEN", "", "token", token), null).close();
    } catch (IOException | RuntimeException ignored) {
      // It expires by itself.
    }
  }
}
