package dev.barge.testkit.site;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.GcsServiceKey;
import java.util.HashMap;
import java.util.Map;

/** Buckets in a fake of Google Cloud Storage. */
public final class GcsSites {
  public static final GcsServiceKey KEY = GcsServiceKey.generate("copier");

  private GcsSites() {}

  /** A server that knows {@link #KEY}. */
  public static FakeS3 start(GcsDialect dialect) {
    dialect.accounts().add(KEY);
    return FakeS3.start(dialect);
  }

  public static FakeSite bucket(FakeS3 server, String name) {
    Map<String, String> settings = endpoints(server);
    settings.putAll(login(KEY));
    return new FakeSite(server, name, "gs://" + name, settings);
  }

  /** Every address that would otherwise be Google's. */
  public static Map<String, String> endpoints(FakeS3 server) {
    return new HashMap<>(
        Map.of(
            "fs.gs.storage.root.url", server.endpoint() + "/",
            "fs.gs.token.server.url", server.endpoint() + "/token",
            "fs.gs.iam.root.url", server.endpoint().toString()));
  }

  public static Map<String, String> login(GcsServiceKey key) {
    return Map.of(
        "fs.gs.auth.service.account.email", key.email(),
        "fs.gs.auth.service.account.private.key.id", key.id(),
        "fs.gs.auth.service.account.private.key", key.pem());
  }
}
