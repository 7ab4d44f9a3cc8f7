package dev.barge.store.oci;

import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.ConnectorSettings;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up the settings of Oracle's HDFS connector for one bucket. Names omit {@code fs.oci.}. */
final class OciSettings extends ConnectorSettings {
  static final String PREFIX = "fs.oci.";
  private static final String OLD_PREFIX = "fs.oraclebmc.";

  final BucketName bucket;

  OciSettings(Settings all, BucketName bucket) {
    super(all);
    this.bucket = bucket;
  }

  @Override
  public List<String> owners() {
    return List.of(bucket.bucket(), bucket.namespace());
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
    return keys(name).contains(value.key());
  }

  @Override
  protected List<String> ownKeys(String... names) {
    List<String> keys = new ArrayList<>();
    if (bucket.region() != null) {
      keys.addAll(spelled(List.of(PREFIX), names, ownSuffix() + "." + bucket.region()));
    }
    keys.addAll(spelled(List.of(PREFIX), names, ownSuffix()));
    return keys;
  }

  private String ownSuffix() {
    return "." + bucket.bucket() + "." + bucket.namespace();
  }

  @Override
  protected List<String> generalKeys(String... names) {
    return spelled(List.of(PREFIX, OLD_PREFIX), names, "");
  }

  @Override
  protected boolean isOwn(Value value) {
    return value.key().contains(ownSuffix());
  }

  /** The way to a server, through the user's proxy and with the user's CA certificates. */
  Route routeTo(Origin origin) throws StoreException {
    String variable = "OCI_CLI_CERT_BUNDLE";
    Tls tls = Tls.to(origin, settings(), () -> settings().environment(variable), variable);
    return new Route(origin, proxy(origin), tls, RequestGate.OPEN);
  }

  private @Nullable Proxy proxy(Origin target) throws StoreException {
    String address = text("client.proxy.uri");
    if (address == null) {
      return Proxy.fromEnvironment(settings(), target.secure(), target.host());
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
        textOf(secret("client.proxy.password")));
  }

  /** Refuses the keys that Barge cannot honour, and typos of those that it reads. */
  void check() throws StoreException {
    ConnectorKeys keys = new ConnectorKeys(this);
    if (find("client.hostname") == null) {
      keys.refusing("OCI_CLI_ENDPOINT", "Name the server in fs.oci.client.hostname.");
    }
    keys.refusing(
            "client.custom.client delegation.token.filepath OCI_DELEGATION_TOKEN_FILE",
            "Use an API key, a session or the instance principal.")
        .reading(
            """
            client.hostname client.regionCodeOrId realmspecific.endpoint.template.enabled
            client.proxy.uri client.proxy.username client.proxy.password storage.tier config.profile
            client.custom.authenticator client.auth.tenantId client.auth.userId
            client.auth.fingerprint client.auth.pemfilepath client.auth.passphrase
            client.auth.sessiontoken client.auth.sessiontoken.enable
            """);
  }
}
