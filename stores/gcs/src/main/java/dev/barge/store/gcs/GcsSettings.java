package dev.barge.store.gcs;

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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Hadoop connector's settings, which start with {@code fs.gs.} or {@code google.cloud.}. */
final class GcsSettings extends ConnectorSettings {
  private static final String CA_BUNDLE = "CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE";

  private @Nullable Tls tls;

  GcsSettings(Settings all) {
    super(all);
  }

  /** The connector has no keys for one bucket. */
  @Override
  protected List<String> ownKeys(String... names) {
    return List.of();
  }

  @Override
  protected List<String> generalKeys(String... names) {
    return spelled(List.of("fs.gs.", "google.cloud."), names, "");
  }

  @Override
  protected boolean isOwn(Value value) {
    return false;
  }

  @Override
  public List<String> owners() {
    return List.of();
  }

  @Nullable URI url(String name) throws StoreException {
    Value value = find(name);
    return value == null ? null : Origin.parse(value.text(), true, value.key());
  }

  /** The way to one of Google's servers, with the user's proxy and certificates. */
  synchronized Route route(Origin origin, RequestGate gate) throws StoreException {
    if (origin.secure() && tls == null) {
      tls = Tls.to(origin, settings(), () -> settings().environment(CA_BUNDLE), CA_BUNDLE);
    }
    return new Route(origin, proxy(origin), origin.secure() ? tls : null, gate);
  }

  private @Nullable Proxy proxy(Origin origin) throws StoreException {
    Value address = find("proxy.address");
    if (address == null) {
      return Proxy.fromEnvironment(settings(), origin.secure(), origin.host());
    }
    // The connector ignores the scheme, and talks plain HTTP to the proxy.
    Origin proxy =
        Origin.of(
            Origin.parse(address.text().replaceFirst("^https?://", ""), false, address.key()));
    return new Proxy(
        proxy.host(),
        proxy.port(),
        textOf(credential("proxy.username")),
        textOf(secret("proxy.password")));
  }

  /** Refuses the keys that Barge cannot honour, and typos of those that it reads. */
  void check() throws StoreException {
    new ConnectorKeys(this)
        .refusing("delegation.token.binding", Logins.HOW_TO_LOG_IN)
        .refusing(
            "storage.service.path=/?storage/v1/? grpc.server.address=storage.googleapis.com",
            "Name the server in fs.gs.storage.root.url.")
        .refusing(
            """
            storage.http.headers.x-goog-encryption* storage.http.headers.x-goog-user-project*
            storage.http.headers.authorization* storage.http.headers.host*
            """,
            "Barge sends no headers of your own. See its keys for encryption, payer and login.")
        .reading(
            """
            auth.type auth.service.account.enable enable.service.account.auth auth.null.enable
            auth.service.account.email service.account.auth.email auth.service.account.private.key
            auth.service.account.private.key.id auth.service.account.json.keyfile
            auth.service.account.keyfile service.account.auth.keyfile auth.refresh.token
            auth.client.id auth.client.secret auth.access.token.provider
            auth.access.token.provider.impl auth.workload.identity.federation.credential.config.file
            auth.impersonation.service.account storage.root.url token.server.url iam.root.url
            create.storage.class encryption.algorithm encryption.key encryption.key.hash
            requester.pays.mode requester.pays.buckets requester.pays.project.id project.id
            proxy.address proxy.username proxy.password
            """);
  }
}
