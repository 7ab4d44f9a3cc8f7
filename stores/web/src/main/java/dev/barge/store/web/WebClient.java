package dev.barge.store.web;

import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Proxy;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.http.TrustedCertificates;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends GET requests to one server, and follows its redirects to others. */
final class WebClient implements AutoCloseable {
  private static final int MAX_REDIRECTS = 10;

  /** Some services redirect each file to a host of its own. */
  private static final int MAX_ROUTES = 64;

  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final String CA_BUNDLE = "SSL_CERT_FILE";

  /** What a URL cannot hold. Escapes that are already there stay as they are. */
  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]+|%(?!\\p{XDigit}{2})");

  private final Origin home;
  private final Settings settings;
  private final @Nullable String authorization;
  private final Map<String, Route> routes = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final TrustedCertificates authorities;
  private @Nullable Tls tls;

  WebClient(Location location, Settings settings) throws StoreException {
    // Offered at once, since a worker may be redirected to HTTPS where the client was not.
    this.authorities =
        TrustedCertificates.of(settings, settings.environment(CA_BUNDLE, "CURL_CA_BUNDLE"));
    this.home =
        Origin.of(
            Origin.parse(location.scheme() + "://" + location.authority(), true, "the URL's host"));
    this.settings = settings;
    Location.Login login = location.login();
    String encoded =
        login == null
            ? null
            : Base64.getEncoder()
                .encodeToString(
                    (login.id() + ":" + login.secret()).getBytes(StandardCharsets.UTF_8));
    this.authorization = encoded == null ? null : "Basic " + encoded;
  }

  Route home() throws StoreException {
    return route(home);
  }

  Origin origin() {
    return home;
  }

  RequestGate gate() {
    return settings.gate();
  }

  /** A file's address. */
  record Url(String shown, String target) {}

  Url url(String path, String query) {
    String target =
        escape("/" + path).replace("?", "%3F") + (query.isEmpty() ? "" : "?" + escape(query));
    return new Url(home + "/" + path, target);
  }

  private static String escape(String text) {
    return ILLEGAL.matcher(text).replaceAll(illegal -> PercentEncoding.encode(illegal.group()));
  }

  /** Returns the first reply that is no redirect, whatever its status. */
  Response get(Url url, Map<String, String> headers) throws StoreException {
    URI next = URI.create(home + url.target());
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Response response = exchange(url, next, headers);
      String location = response.header("location");
      if (!REDIRECTS.contains(response.status()) || location == null) {
        return response;
      }
      response.close();
      URI from = next;
      next = follow(url, from, location);
      if (next.getRawPath().equals(from.getRawPath() + "/")) {
        throw StoreException.invalid(
            url.shown(),
            "is a directory, and a web server cannot be listed. Name its files, or list them in --files-from.");
      }
    }
    throw failure(url, "redirects more than " + MAX_REDIRECTS + " times. Check the URL.");
  }

  private Response exchange(Url url, URI at, Map<String, String> headers) throws StoreException {
    Route route = route(Origin.of(at));
    Map<String, String> all = new HashMap<>(headers);
    // A redirect must not take the password to another server.
    if (authorization != null && route.origin().toString().equals(home.toString())) {
      all.put("authorization", authorization);
    }
    String path = at.getRawPath().isEmpty() ? "/" : at.getRawPath();
    try {
      return route.exchange(
          "GET", at.getRawQuery() == null ? path : path + "?" + at.getRawQuery(), all, null);
    } catch (IOException e) {
      throw route.explain(url.shown(), e, "Check the URL.");
    }
  }

  /** The new address is left out of errors, since it may be signed. */
  private static URI follow(Url url, URI from, String location) throws StoreException {
    URI to;
    try {
      String reference = escape(location.replaceFirst("#.*", ""));
      // Java would drop the last name of the path before a reference that is only a query.
      to = from.resolve(reference.startsWith("?") ? from.getRawPath() + reference : reference);
    } catch (IllegalArgumentException e) {
      throw failure(url, "redirects to something that is no URL.");
    }
    if (to.getHost() == null || !to.getScheme().matches("https?") || to.getPort() > 0xffff) {
      throw failure(url, "redirects to something that is no HTTP address.");
    }
    if (from.getScheme().equals("https") && to.getScheme().equals("http")) {
      throw failure(url, "redirects from HTTPS to plain HTTP, which would protect nothing.");
    }
    return to;
  }

  static StoreException failure(Url url, String reason) {
    return StoreException.failed(url.shown(), reason);
  }

  /** Closes a reply that is an error, and explains it. */
  static StoreException refusal(Url url, Response response) {
    response.close();
    ErrorCategory category = ErrorCategory.ofStatus(response.status());
    return new ServerError(
            response.status(), "", category == ErrorCategory.OTHER ? "Check the URL" : "", category)
        .explain(url.shown());
  }

  private synchronized Route route(Origin origin) throws StoreException {
    Route route = routes.get(origin.toString());
    if (route == null) {
      if (origin.secure() && tls == null) {
        tls = Tls.create(authorities, CA_BUNDLE);
      }
      route =
          new Route(
              origin,
              Proxy.fromEnvironment(settings, origin.secure(), origin.host()),
              origin.secure() ? tls : null,
              settings.gate());
      routes.put(origin.toString(), route);
      if (routes.size() > MAX_ROUTES) {
        Iterator<Route> leastRecent = routes.values().iterator();
        leastRecent.next().retire();
        leastRecent.remove();
      }
    }
    return route;
  }

  @Override
  public synchronized void close() {
    routes.values().forEach(Route::close);
  }
}
