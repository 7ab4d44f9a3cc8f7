package dev.barge.store.azure;

import dev.barge.http.Origin;
import dev.barge.store.Names;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.regex.Pattern;

/**
 * Where a container's requests go.
 *
 * @param path the container's, encoded, with no trailing slash
 */
record Endpoint(Origin origin, String path) {
  private static final Pattern ADDRESS = Pattern.compile("localhost|[0-9.]+|\\[.*]");
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

  static Endpoint resolve(AzureSettings settings, AzureEnvironment environment)
      throws StoreException {
    Address address = settings.address;
    Value own = settings.find("endpoint");
    Value set = own != null ? own : environment.endpoint();
    return set != null
        ? parse(set.key(), set.text(), address)
        : new Endpoint(new Origin(true, address.blobHost(), 443), "/" + address.container());
  }

  private static Endpoint parse(String source, String url, Address address) throws StoreException {
    URI uri = Origin.parse(url, true, source);
    if (uri.getRawUserInfo() != null || uri.getRawQuery() != null) {
      throw StoreException.invalid(
          source, "an endpoint has no login and no query. A SAS token has its own setting.");
    }
    Origin origin = Origin.of(uri);
    String base = Names.withoutSlash(uri.getRawPath());
    // An address cannot name the account, so the path does.
    if (base.isEmpty() && ADDRESS.matcher(origin.host()).matches()) {
      base = "/" + address.account();
    }
    return new Endpoint(origin, base + "/" + address.container());
  }

  /** The server of the same account's Data Lake API. */
  Origin dataLake() {
    return new Origin(
        origin.secure(), origin.host().replaceFirst("\\.blob\\.", ".dfs."), origin.port());
  }

  /** Fails if a network could read what is sent to the server. */
  static void requirePrivate(Origin origin, String secret) throws StoreException {
    if (!origin.secure() && !LOOPBACK.matcher(origin.host()).matches()) {
      throw StoreException.invalid(
          origin.toString(), secret + " is not sent in the clear. Use an https:// address.");
    }
  }
}
