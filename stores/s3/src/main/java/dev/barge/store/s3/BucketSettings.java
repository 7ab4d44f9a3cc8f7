package dev.barge.store.s3;

import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Looks up settings for one bucket, whose own keys beat the general ones.
 *
 * @param prefixes that a setting's name may have, strongest first
 */
record BucketSettings(Settings settings, String bucket, List<String> prefixes)
    implements ConnectorKeys.Connector {
  /** S3A's settings. */
  BucketSettings(Settings settings, String bucket) {
    this(settings, bucket, List.of("fs.s3a."));
  }

  /** The keys for setting names, which come without their prefix. */
  List<String> keys(String... names) {
    List<String> keys = prefixed("bucket." + bucket + ".", names);
    keys.addAll(prefixed("", names));
    return keys;
  }

  @Override
  public List<String> spellings(String name) {
    return keys(name);
  }

  @Override
  public @Nullable Value valueOf(String name) throws StoreException {
    return find(name);
  }

  @Override
  public List<String> owners() {
    return List.of(bucket);
  }

  private List<String> prefixed(String scope, String... names) {
    List<String> keys = new ArrayList<>();
    for (String prefix : prefixes) {
      for (String name : names) {
        keys.add(prefix + scope + name);
      }
    }
    return keys;
  }

  @Nullable Value find(String... names) throws StoreException {
    Value value = settings.find(keys(names));
    if (value == null || isSpecific(value) || !value.key().contains(".bucket.")) {
      return value;
    }
    // Some of COS's general keys have "bucket" in their names, and so pass for a bucket's own.
    Value best = null;
    for (String key : keys(names)) {
      Value other = settings.find(List.of(key));
      if (other != null && (best == null || beats(other, best))) {
        best = other;
      }
    }
    return best;
  }

  /** Whether a value was given for this bucket or this side alone. */
  boolean isSpecific(Value value) {
    return value.origin() == Settings.Origin.SIDE || isOwn(value);
  }

  private boolean isOwn(Value value) {
    return value.key().contains(".bucket." + bucket + ".");
  }

  /** Whether one value comes from a stronger source than another. */
  boolean beats(Value one, Value other) {
    return rank(one) < rank(other);
  }

  private int rank(Value value) {
    return switch (value.origin()) {
      case SIDE -> isOwn(value) ? 0 : 1;
      case SHARED -> isOwn(value) ? 2 : 4;
      case SITE -> isOwn(value) ? 3 : 5;
    };
  }

  @Nullable Value storageClass(String name) throws StoreException {
    return settings.storageClassOr(find(name));
  }

  @Nullable String text(String... names) throws StoreException {
    Value value = find(names);
    return value == null ? null : value.text();
  }

  /** Also asks the credential providers. */
  @Nullable Value credential(String... names) throws StoreException {
    return settings.findCredential(keys(names));
  }

  @Nullable Value secret(String... names) throws StoreException {
    Value value = credential(names);
    if (value != null) {
      settings.secrets().add(value.text());
    }
    return value;
  }

  /** The key, as for a refusal, that names credential providers for this bucket alone. */
  String ownProviderPath() {
    return prefixes.get(0) + "bucket." + bucket + ".security.credential.provider.path";
  }

  boolean flag(String name, boolean unset) throws StoreException {
    Value value = find(name);
    if (value == null) {
      return unset;
    }
    return switch (value.text().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid(value, "true or false");
    };
  }

  /** The proxy on the way to a host, or null to connect directly. */
  @Nullable Proxy proxy(boolean secure, String target) throws StoreException {
    return proxy("proxy.", "host", secure, target);
  }

  /** The same, where the proxy's settings start with {@code group}. */
  @Nullable Proxy proxy(String group, String hostName, boolean secure, String target)
      throws StoreException {
    String host = text(group + hostName);
    if (host == null) {
      return Proxy.fromEnvironment(settings, secure, target);
    }
    Value port = find(group + "port");
    if (port != null && !port.text().matches("\\d{1,5}")) {
      throw invalid(port, "a port number");
    }
    URI uri =
        Proxy.parse(
            port == null ? host : host + ":" + port.text(), flag(group + "ssl.enabled", false));
    Value user = credential(group + "username");
    Value password = secret(group + "password");
    return new Proxy(
        uri.getHost(),
        Origin.of(uri).port(),
        user == null ? null : user.text(),
        password == null ? null : password.text());
  }

  static StoreException invalid(Value value, String expected) {
    return StoreException.invalid(
        value.key(), "must be " + expected + ", not \"" + value.text() + "\".");
  }
}
