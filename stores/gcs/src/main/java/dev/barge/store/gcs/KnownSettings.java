package dev.barge.store.gcs;

import dev.barge.store.ConnectorKeys;
import dev.barge.store.StoreException;

/** What Barge reads and what it refuses of the keys of Google's connector. */
final class KnownSettings {
  private KnownSettings() {}

  static void check(GcsSettings settings) throws StoreException {
    new ConnectorKeys(settings)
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
