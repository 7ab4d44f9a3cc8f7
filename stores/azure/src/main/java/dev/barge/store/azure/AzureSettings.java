package dev.barge.store.azure;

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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up Hadoop's {@code fs.azure.} settings for one container, by names without that prefix. */
final class AzureSettings extends ConnectorSettings {
  private static final String PREFIX = "fs.azure.";
  private static final String CA_BUNDLE = "ca.bundle";
  private static final String NAME_SERVER = "Name the server in fs.azure.endpoint.";
  private static final String LOG_IN = "Use a key, a SAS token or OAuth.";

  final Address address;

  AzureSettings(Settings settings, Address address) {
    super(settings);
    this.address = address;
  }

  String containerName() {
    return address.scheme() + "://" + address.container() + "@" + address.host();
  }

  /** What has to do with encryption may be kept in a credential provider. */
  @Override
  public @Nullable Value valueOf(String name) throws StoreException {
    return name.contains("encryption") ? secret(name) : find(name);
  }

  @Override
  public List<String> owners() {
    return List.of(address.container(), address.account());
  }

  @Override
  protected List<String> ownKeys(String... names) {
    List<String> keys = new ArrayList<>();
    for (String scope : List.of("." + address.container() + ".", ".")) {
      address.hosts().forEach(host -> keys.addAll(spelled(List.of(PREFIX), names, scope + host)));
    }
    return keys;
  }

  @Override
  protected List<String> generalKeys(String... names) {
    return spelled(List.of(PREFIX), names, "");
  }

  @Override
  protected boolean isOwn(Value value) {
    return address.hosts().stream().anyMatch(value.key()::endsWith);
  }

  /** One side's setting beats all others, and then an account's own beats a general one. */
  @Override
  protected int rank(Value value) {
    return (value.origin() == Settings.Origin.SIDE ? 0 : 2) + (isOwn(value) ? 0 : 1);
  }

  /** The way to a server, through the environment's proxy. */
  Route route(Origin origin, RequestGate gate) throws StoreException {
    Proxy proxy = Proxy.fromEnvironment(settings(), origin.secure(), origin.host());
    return new Route(origin, proxy, tls(origin), gate);
  }

  @Nullable Tls tls(Origin origin) throws StoreException {
    String bundle = text(CA_BUNDLE);
    return Tls.to(origin, settings(), () -> bundle, PREFIX + CA_BUNDLE);
  }

  /** Refuses the keys that Barge cannot honour, and typos of those that it reads. */
  void check() throws StoreException {
    ConnectorKeys keys = new ConnectorKeys(this);
    boolean wasb = address.scheme().startsWith("wasb");
    if (find("endpoint") == null) {
      String otherAccount = "(?!" + address.account() + "\\b).*";
      keys.refusing(
          wasb ? "storage.emulator.account.name=" + otherAccount : "abfs.endpoint", NAME_SERVER);
    }
    keys.refusing(
            wasb
                ? "secure.mode=false authorization=false"
                : "enable.delegation.token=false account.oauth2.client.assertion.provider.type",
            LOG_IN)
        .refusing(
            """
            encryption.encoded.client-provided-key encryption.context.provider.type
            client-provided-encryption-key
            """,
            "Barge does not use customer-provided keys.")
        .reading(
            """
            endpoint access.tier metadata.escape replace.by.rename ca.bundle account.auth.type sas
            sas.fixed.token sas.token.provider.type account.key account.keyprovider
            shellkeyprovider.script account.oauth.provider.type account.oauth2.client.id
            account.oauth2.client.secret account.oauth2.client.endpoint account.oauth2.token.file
            account.oauth2.msi.tenant account.oauth2.msi.authority account.oauth2.msi.endpoint
            """);
  }
}
