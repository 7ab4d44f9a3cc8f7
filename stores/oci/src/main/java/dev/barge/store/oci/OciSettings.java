package dev.barge.store.oci;

import dev.barge.http.Authorities;
import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the settings of Oracle's HDFS connector for one bucket. Names omit {@code fs.oci.}. */
record OciSettings(Settings all, BucketName bucket) implements ConnectorKeys.Connector {
  static final String PREFIX = "fs.oci.";
  private static final String OLD_PREFIX = "fs.oraclebmc.";

  @Nullable Value find(String name) throws StoreException {
    return stronger(all.find(ownKeys(name)), all.find(generalKeys(name)));
  }

  @Override
  public Settings settings() {
    return all;
  }

  @Override
  public List<String> spellings(String name) {
    return Stream.concat(ownKeys(name).stream(), generalKeys(name).stream()).toList();
  }

  @Override
  public @Nullable Value valueOf(String name) throws StoreException {
    return find(name);
  }

  @Override
  public List<String> owners() {
    return List.of(bucket.bucket(), bucket.namespace());
  }

  @Nullable String text(String name) throws StoreException {
    Value value = find(name);
    return value == null ? null : value.text();
  }

  @Nullable String secret(String name) throws StoreException {
    Value value =
        stronger(all.findCredential(ownKeys(name)), all.findCredential(generalKeys(name)));
    if (value == null) {
      return null;
    }
    all.secrets().add(value.text());
    return value.text();
  }

  boolean flag(String name) throws StoreException {
    Value value = find(name);
    if (value != null && !value.text().matches("(?i)true|false")) {
      throw invalid(value, "true or false");
    }
    return value != null && Boolean.parseBoolean(value.text());
  }

  /**
   * Of settings that exclude each other, the one that counts. Within the files that is the first,
   * as in the connector; the command line beats the files.
   */
  @Nullable Value choose(String... names) throws StoreException {
    Value chosen = null;
    for (String name : names) {
      Value value = find(name);
      if (chosen == null || (value != null && value.origin() != Settings.Origin.SITE)) {
        chosen = stronger(chosen, value);
      }
    }
    return chosen;
  }

  /** Whether a value is that of the named setting. */
  boolean is(Value value, String name) {
    return spellings(name).contains(value.key());
  }

  private List<String> ownKeys(String name) {
    String key = PREFIX + name + ownSuffix();
    return bucket.region() == null ? List.of(key) : List.of(key + "." + bucket.region(), key);
  }

  private String ownSuffix() {
    return "." + bucket.bucket() + "." + bucket.namespace();
  }

  private static List<String> generalKeys(String name) {
    return List.of(PREFIX + name, OLD_PREFIX + name);
  }

  private @Nullable Value stronger(@Nullable Value first, @Nullable Value second) {
    return first == null || (second != null && rank(second) < rank(first)) ? second : first;
  }

  /** A side's settings come first, then a bucket's own, wherever those are set. */
  private int rank(Value value) {
    boolean ownKey = value.key().contains(ownSuffix());
    return switch (value.origin()) {
      case SIDE -> ownKey ? 0 : 1;
      case SHARED -> ownKey ? 2 : 4;
      case SITE -> ownKey ? 3 : 5;
    };
  }

  /** The way to a server, through the user's proxy and with the user's CA certificates. */
  Route routeTo(Origin origin) throws StoreException {
    String bundleVariable = "OCI_CLI_CERT_BUNDLE";
    return new Route(
        origin,
        proxy(origin),
        origin.secure()
            ? Tls.create(Authorities.of(all, all.environment(bundleVariable)), bundleVariable)
            : null,
        RequestGate.OPEN);
  }

  private @Nullable Proxy proxy(Origin target) throws StoreException {
    String address = text("client.proxy.uri");
    if (address == null) {
      return Proxy.fromEnvironment(all, target.secure(), target.host());
    }
    URI uri = Proxy.parse(address, false);
    if (uri.getRawUserInfo() != null) {
      throw StoreException.invalid(
          PREFIX + "client.proxy.uri",
          "cannot hold a login. Use fs.oci.client.proxy.username and .password.");
    }
    return new Proxy(
        uri.getHost(),
        Origin.of(uri).port(),
        text("client.proxy.username"),
        secret("client.proxy.password"));
  }

  static StoreException invalid(Value value, String expected) {
    return StoreException.invalid(
        value.key(), "must be " + expected + ", not \"" + value.text() + "\".");
  }
}
