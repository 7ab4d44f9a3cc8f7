package dev.barge.http;

import dev.barge.store.StoreException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** A server's scheme, host and port. */
public record Origin(boolean secure, String host, int port) {
  /** Parses an HTTP URL, with or without a scheme. Errors omit it: it may hold a password. */
  public static URI parse(String url, boolean secureUnlessNamed, String what)
      throws StoreException {
    try {
      URI uri = new URI(url.contains("://") ? url : scheme(secureUnlessNamed) + "://" + url);
      if (uri.getHost() != null && uri.getPort() <= 0xffff && uri.getScheme().matches("https?")) {
        return uri;
      }
    } catch (URISyntaxException ignored) {
      // Reported below.
    }
    throw StoreException.invalid(what, "is not a valid URL, such as https://HOST:PORT.");
  }

  /** Of a URL that {@link #parse} accepts. */
  public static Origin of(URI uri) {
    boolean secure = uri.getScheme().equals("https");
    return new Origin(
        secure,
        uri.getHost().toLowerCase(Locale.ROOT),
        uri.getPort() >= 0 ? uri.getPort() : usualPort(secure));
  }

  public static int usualPort(boolean secure) {
    return secure ? 443 : 80;
  }

  private static String scheme(boolean secure) {
    return secure ? "https" : "http";
  }

  public String scheme() {
    return scheme(secure);
  }

  /** As in the Host header. */
  public String authority() {
    return port == usualPort(secure) ? host : host + ":" + port;
  }

  @Override
  public String toString() {
    return scheme() + "://" + authority();
  }
}
