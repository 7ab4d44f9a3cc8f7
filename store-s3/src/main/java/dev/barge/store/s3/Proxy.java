package dev.barge.store.s3;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An HTTP proxy. */
record Proxy(String host, int port, @Nullable String user, @Nullable String password) {
  /** The proxy on the way to a host, or null to connect directly. */
  static @Nullable Proxy resolve(BucketSettings settings, boolean secure, String target)
      throws StoreException {
    String host = settings.text("proxy.host");
    if (host != null) {
      Value port = settings.find("proxy.port");
      if (port != null && !port.text().matches("\\d{1,5}")) {
        throw BucketSettings.invalid(port, "a port number");
      }
      URI uri =
          parse(
              port == null ? host : host + ":" + port.text(),
              settings.flag("proxy.ssl.enabled", false));
      Value user = settings.settings().findCredential(settings.keys("proxy.username"));
      return new Proxy(
          uri.getHost(),
          Endpoint.port(uri),
          user == null ? null : user.text(),
          settings.secret("proxy.password"));
    }
    Settings all = settings.settings();
    String url =
        secure
            ? all.environment("https_proxy", "HTTPS_PROXY")
            : all.environment("http_proxy", "HTTP_PROXY");
    if (url == null || isExempt(target, all.environment("no_proxy", "NO_PROXY"))) {
      return null;
    }
    URI uri = parse(url, false);
    Location.Login login = Location.parse(uri.toString(), all.secrets()).login();
    return login == null
        ? new Proxy(uri.getHost(), Endpoint.port(uri), null, null)
        : new Proxy(
            uri.getHost(), Endpoint.port(uri), uri.getUserInfo().split(":", 2)[0], login.secret());
  }

  private static URI parse(String url, boolean secure) throws StoreException {
    URI uri = Endpoint.parse(url, secure ? "https" : "http", "the proxy's address");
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
