package dev.barge.store.s3.config;

import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.store.ConnectorSettings;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up settings for one bucket, whose own keys beat the general ones. */
public final class BucketSettings extends ConnectorSettings {
  private final String bucket;
  private final List<String> prefixes;

  /** The prefixes that a setting's name may have come strongest first. */
  public BucketSettings(Settings settings, String bucket, List<String> prefixes) {
    super(settings);
    this.bucket = bucket;
    this.prefixes = prefixes;
  }

  /** S3A's settings. */
  public BucketSettings(Settings settings, String bucket) {
    this(settings, bucket, List.of("fs.s3a."));
  }

  public String bucket() {
    return bucket;
  }

  @Override
  protected List<String> ownKeys(String... names) {
    List<String> own = prefixes.stream().map(prefix -> prefix + "bucket." + bucket + ".").toList();
    return spelled(own, names, "");
  }

  @Override
  protected List<String> generalKeys(String... names) {
    return spelled(prefixes, names, "");
  }

  @Override
  public List<String> owners() {
    return List.of(bucket);
  }

  @Override
  public @Nullable Value find(String... names) throws StoreException {
    Value value = settings().find(keys(names));
    if (value == null || isSpecific(value) || !value.key().contains(".bucket.")) {
      return value;
    }
    // Some of COS's general keys have "bucket" in their names, and so pass for a bucket's own.
    Value best = null;
    for (String key : keys(names)) {
      best = stronger(best, settings().find(List.of(key)));
    }
    return best;
  }

  /** Whether a value was given for this bucket or this side alone. */
  public boolean isSpecific(Value value) {
    return value.origin() == Settings.Origin.SIDE || isOwn(value);
  }

  @Override
  protected boolean isOwn(Value value) {
    return value.key().contains(".bucket." + bucket + ".");
  }

  @Override
  public @Nullable Value credential(String... names) throws StoreException {
    return settings().findCredential(keys(names));
  }

  /** The key, as for a refusal, that names credential providers for this bucket alone. */
  String ownProviderPath() {
    return prefixes.get(0) + "bucket." + bucket + ".security.credential.provider.path";
  }

  /** For OSS and COS, whose CA bundle is a setting. */
  public Route route(Origin origin, @Nullable Proxy proxy) throws StoreException {
    Tls tls = Tls.to(origin, settings(), () -> text("ca.bundle"), prefixes.get(0) + "ca.bundle");
    return new Route(origin, proxy, tls, settings().gate());
  }

  /** The proxy on the way to a host, or null to connect directly. */
  public @Nullable Proxy proxy(boolean secure, String target) throws StoreException {
    return proxy("proxy.", "host", secure, target);
  }

  /** The same, where the proxy's settings start with {@code group}. */
  public @Nullable Proxy proxy(String group, String hostName, boolean secure, String target)
      throws StoreException {
    String host = text(group + hostName);
    if (host == null) {
      return Proxy.fromEnvironment(settings(), secure, target);
    }
    Value port = find(group + "port");
    if (port != null && !port.text().matches("\\d{1,5}")) {
      throw invalid(port, "a port number");
    }
    URI uri =
        Proxy.parse(
            port == null ? host : host + ":" + port.text(), flag(group + "ssl.enabled", false));
    return new Proxy(
        uri.getHost(),
        Origin.of(uri).port(),
        textOf(credential(group + "username")),
        textOf(secret(group + "password")));
  }
}
