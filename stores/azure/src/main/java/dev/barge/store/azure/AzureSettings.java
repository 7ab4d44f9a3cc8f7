package dev.barge.store.azure;

import dev.barge.http.ConnectorSettings;
import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.http.TrustedCertificates;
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

  private final Address address;

  AzureSettings(Settings settings, Address address) {
    super(settings);
    this.address = address;
  }

  Address address() {
    return address;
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
    return origin.secure()
        ? Tls.create(TrustedCertificates.of(settings(), bundle), PREFIX + CA_BUNDLE)
        : null;
  }
}
