package dev.barge.bench.store;

import dev.barge.bench.data.Tree;
import dev.barge.testkit.TlsFront;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.GcsServiceKey;
import dev.barge.testkit.objectstore.OciDialect;
import dev.barge.testkit.objectstore.OciUser;
import dev.barge.testkit.objectstore.OssDialect;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;

/** A bucket in the strict fake, in one service's dialect, behind TLS. It is held in this heap. */
public final class FakeCloud implements StoreServer {
  private static final String BUCKET = "data";

  private interface Login {
    Place bucketAt(URI endpoint, String trustedPem) throws IOException;
  }

  private final FakeS3 fake;
  private final TlsFront tls;
  private final Place bucket;

  private FakeCloud(Path dir, FakeS3 fake, String storedAs, Login login)
      throws IOException, GeneralSecurityException {
    this.fake = fake;
    fake.createBucket(storedAs);
    tls = TlsFront.start(dir, fake.port());
    bucket = login.bucketAt(tls.endpoint(), tls.pemFile().toString());
  }

  public static FakeCloud s3(Path dir) throws IOException, GeneralSecurityException {
    return new FakeCloud(
        dir,
        FakeS3.start(),
        BUCKET,
        (endpoint, pem) ->
            Place.of(
                "s3://" + BUCKET,
                Map.of(
                    "fs.s3a.endpoint", endpoint.toString(),
                    "fs.s3a.endpoint.region", FakeS3.REGION,
                    "fs.s3a.access.key", FakeS3.KEY.id(),
                    "fs.s3a.secret.key", FakeS3.KEY.secret()),
                Map.of("AWS_CA_BUNDLE", pem)));
  }

  public static FakeCloud gcs(Path dir) throws IOException, GeneralSecurityException {
    GcsServiceKey key = GcsServiceKey.generate("bench");
    GcsDialect dialect = new GcsDialect();
    dialect.accounts().add(key);
    return new FakeCloud(
        dir,
        FakeS3.start(dialect),
        BUCKET,
        (endpoint, pem) -> {
          Path keyFile = Files.writeString(dir.resolve("key.json"), key.json(endpoint));
          return Place.of(
              "gs://" + BUCKET,
              Map.of(
                  "fs.gs.storage.root.url", endpoint.toString(),
                  "fs.gs.token.server.url", endpoint + "/token",
                  "fs.gs.auth.service.account.json.keyfile", keyFile.toString()),
              Map.of("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE", pem, "NO_GCE_CHECK", "true"));
        });
  }

  public static FakeCloud oci(Path dir) throws IOException, GeneralSecurityException {
    OciUser user = OciUser.named("bench");
    OciDialect dialect = new OciDialect();
    dialect.identities().add(user, OciDialect.NAMESPACE);
    return new FakeCloud(
        dir,
        FakeS3.start(dialect),
        OciDialect.bucketOf(OciDialect.NAMESPACE, BUCKET),
        (endpoint, pem) ->
            Place.of(
                "oci://" + BUCKET + "@" + OciDialect.NAMESPACE,
                user.settings(endpoint, dir),
                Map.of("OCI_CLI_CERT_BUNDLE", pem)));
  }

  public static FakeCloud oss(Path dir) throws IOException, GeneralSecurityException {
    return new FakeCloud(
        dir,
        FakeS3.start(new OssDialect()),
        BUCKET,
        (endpoint, pem) ->
            Place.of(
                "oss://" + BUCKET,
                Map.of(
                    "fs.oss.endpoint", endpoint.toString(),
                    "fs.oss.metadata.endpoint", endpoint.toString(),
                    "fs.oss.region", OssDialect.REGION,
                    "fs.oss.accessKeyId", FakeS3.KEY.id(),
                    "fs.oss.accessKeySecret", FakeS3.KEY.secret(),
                    "fs.oss.ca.bundle", pem),
                Map.of()));
  }

  public static FakeCloud cos(Path dir) throws IOException, GeneralSecurityException {
    String withAppId = BUCKET + "-1250000000";
    return new FakeCloud(
        dir,
        FakeS3.start(new CosDialect()),
        withAppId,
        (endpoint, pem) ->
            Place.of(
                "cosn://" + withAppId,
                Map.of(
                    "fs.cosn.bucket.endpoint_suffix", endpoint.toString(),
                    "fs.cosn.metadata.endpoint", endpoint.toString(),
                    "fs.cosn.userinfo.secretId", FakeS3.KEY.id(),
                    "fs.cosn.userinfo.secretKey", FakeS3.KEY.secret(),
                    "fs.cosn.ca.bundle", pem),
                Map.of()));
  }

  @Override
  public Place placeFor(Tree local) {
    return bucket.child(local.directory());
  }

  @Override
  public void close() {
    tls.close();
    fake.close();
  }
}
