package dev.barge.store.gcs;

import dev.barge.http.Authorities;
import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Hadoop connector's settings, which start with {@code fs.gs.} or {@code google.cloud.}. */
final class GcsSettings implements ConnectorKeys.Connector {
  private static final String CA_BUNDLE = "CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE";

  private final Settings all;
  private @Nullable Tls tls;

  GcsSettings(Settings all) {
    this.all = all;
  }

  Settings all() {
    return all;
  }

  @Override
  public Settings settings() {
    return all;
  }

  @Override
  public List<String> spellings(String name) {
    return keys(name);
  }

  @Override
  public Settings.@Nullable Value valueOf(String name) throws StoreException {
    return find(name);
  }

  @Override
  public List<String> owners() {
    return List.of();
  }

  /** The first that is set of a key's names, which are given without their prefix. */
  Settings.@Nullable Value find(String... names) throws StoreException {
    return all.find(keys(names));
  }

  /** The same, but credential providers are asked too. */
  Settings.@Nullable Value credential(String... names) throws StoreException {
    return all.findCredential(keys(names));
  }

  /** A {@link #credential} that is kept out of all output. */
  Settings.@Nullable Value secret(String name) throws StoreException {
    Settings.Value value = credential(name);
    if (value != null) {
      all.secrets().add(value.text());
    }
    return value;
  }

  static @Nullable String text(Settings.@Nullable Value value) {
    return value == null ? null : value.text();
  }

  /** One of the choices, in upper case, or null if the key is not set. */
  @Nullable String choice(String name, String... choices) throws StoreException {
    Settings.Value value = find(name);
    return value == null ? null : value.oneOf(List.of(choices));
  }

  @Nullable URI url(String name) throws StoreException {
    Settings.Value value = find(name);
    return value == null ? null : Origin.parse(value.text(), true, value.key());
  }

  private static List<String> keys(String... names) {
    List<String> keys = new ArrayList<>();
    for (String prefix : List.of("fs.gs.", "google.cloud.")) {
      for (String name : names) {
        keys.add(prefix + name);
      }
    }
    return keys;
  }

  /** The way to one of Google's servers, with the user's proxy and certificates. */
  synchronized Route route(Origin origin, RequestGate gate) throws StoreException {
    if (origin.secure() && tls == null) {
      tls = Tls.create(Authorities.of(all, all.environment(CA_BUNDLE)), CA_BUNDLE);
    }
    return new Route(origin, proxy(origin), origin.secure() ? tls : null, gate);
  }

  private @Nullable Proxy proxy(Origin origin) throws StoreException {
    Settings.Value address = find("proxy.address");
    if (address == null) {
      return Proxy.fromEnvironment(all, origin.secure(), origin.host());
    }
    // The connector ignores the scheme, and talks plain HTTP to the proxy.
    Origin proxy =
        Origin.of(
            Origin.parse(address.text().replaceFirst("^https?://", ""), false, address.key()));
    return new Proxy(
        proxy.host(),
        proxy.port(),
        text(credential("proxy.username")),
        text(secret("proxy.password")));
  }
}
