package dev.barge.store.azure;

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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up Hadoop's {@code fs.azure.} settings for one container, by names without that prefix. */
record AzureSettings(Settings settings, Address address) implements ConnectorKeys.Connector {
  private static final String PREFIX = "fs.azure.";
  private static final String CA_BUNDLE = "ca.bundle";

  String containerName() {
    return address.scheme() + "://" + address.container() + "@" + address.host();
  }

  @Nullable Value find(String name) throws StoreException {
    return stronger(settings.find(ownKeys(name)), settings.find(List.of(PREFIX + name)));
  }

  @Override
  public List<String> spellings(String name) {
    List<String> keys = ownKeys(name);
    keys.add(PREFIX + name);
    return keys;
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

  /** Also asks the credential providers. */
  @Nullable Value credential(String name) throws StoreException {
    return stronger(
        settings.findCredential(ownKeys(name)), settings.findCredential(List.of(PREFIX + name)));
  }

  @Nullable Value secret(String name) throws StoreException {
    Value value = credential(name);
    if (value != null) {
      settings.secrets().add(value.text());
    }
    return value;
  }

  private List<String> ownKeys(String name) {
    List<String> keys = new ArrayList<>();
    address
        .hosts()
        .forEach(host -> keys.add(PREFIX + name + "." + address.container() + "." + host));
    address.hosts().forEach(host -> keys.add(PREFIX + name + "." + host));
    return keys;
  }

  /** One side's setting beats all others, and then an account's own beats a general one. */
  @Nullable Value stronger(@Nullable Value first, @Nullable Value second) {
    return first == null || (second != null && weakness(second) < weakness(first)) ? second : first;
  }

  private int weakness(Value value) {
    boolean general = address.hosts().stream().noneMatch(value.key()::endsWith);
    return (value.origin() == Settings.Origin.SIDE ? 0 : 2) + (general ? 1 : 0);
  }

  /** The setting's value, spelled as among the choices. */
  @Nullable String choice(String name, String... choices) throws StoreException {
    Value value = find(name);
    return value == null ? null : value.oneOf(List.of(choices));
  }

  /** The way to a server, through the environment's proxy. */
  Route route(Origin origin, RequestGate gate) throws StoreException {
    Proxy proxy = Proxy.fromEnvironment(settings, origin.secure(), origin.host());
    return new Route(origin, proxy, tls(origin), gate);
  }

  @Nullable Tls tls(Origin origin) throws StoreException {
    Value bundle = find(CA_BUNDLE);
    return origin.secure()
        ? Tls.create(
            Authorities.of(settings, bundle == null ? null : bundle.text()), PREFIX + CA_BUNDLE)
        : null;
  }
}
