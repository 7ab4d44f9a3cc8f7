package dev.barge.http;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An HTTP proxy. */
public record Proxy(String host, int port, @Nullable String user, @Nullable String password) {
  /** The proxy that the environment puts on the way to a host, or null to connect directly. */
  public static @Nullable Proxy fromEnvironment(Settings settings, boolean secure, String target)
      throws StoreException {
    String url =
        secure
            ? settings.environment("https_proxy", "HTTPS_PROXY")
            : settings.environment("http_proxy", "HTTP_PROXY");
    if (url == null || isExempt(target, settings.environment("no_proxy", "NO_PROXY"))) {
      return null;
    }
    URI uri = parse(url, false);
    Location.Login login = Location.parse(uri.toString(), settings.secrets()).login();
    int port = Origin.of(uri).port();
    return login == null
        ? new Proxy(uri.getHost(), port, null, null)
        : new Proxy(uri.getHost(), port, uri.getUserInfo().split(":", 2)[0], login.secret());
  }

  public static URI parse(String url, boolean secure) throws StoreException {
    URI uri = Origin.parse(url, secure, "the proxy's address");
    if (uri.getScheme().equals("https")) {
      throw StoreException.invalid(
          uri.getHost(), "TLS to the proxy itself is not supported. Use its http:// address.");
    }
    return uri;
  }

  private static boolean isExempt(String host, @Nullable String list) {
    for (String item : Objects.requireNonNullElse(list, "").split("[,\\s]+", -1)) {
      String domain = item.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|:\\d+$", "");
      if (domain.equals("*") || (!domain.isEmpty() && ("." + host).endsWith("." + domain))) {
        return true;
      }
    }
    return false;
  }

  /** The value of {@code Proxy-Authorization}, if the proxy needs one. */
  @Nullable String authorization() {
    if (user == null) {
      return null;
    }
    String login = user + ":" + Objects.requireNonNullElse(password, "");
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
