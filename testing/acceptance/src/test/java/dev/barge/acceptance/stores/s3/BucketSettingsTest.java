package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.CREATE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART_COPY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.HttpProxy;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings reach the server, on every kind of request that needs them. */
@Tag("slow")
class BucketSettingsTest extends FakeS3Fixture {
  private static final String ENCRYPTION = "x-amz-server-side-encryption";

  /** Uploads, has the server copy, downloads and reruns. Returns the headers of every object. */
  private List<Map<String, String>> roundTrip(String... options) throws IOException {
    write("in/small", noise(SMALL, 1));
    write("in/large", noise(LARGE, 2));
    List<String> stops = List.of(local("in"), "s3://data/a", "s3://data/b", local("out"));
    for (String field : List.of("copied", "skipped")) {
      for (int i = 1; i < stops.size(); i++) {
        Run run =
            cp(
                Stream.concat(Stream.of(options), Stream.of(stops.get(i - 1), stops.get(i)))
                    .toArray(String[]::new));
        assertThat(run.exits(0).count(field)).isEqualTo(2);
      }
    }
    for (String name : List.of("small", "large")) {
      assertSameBytes(s3.bytes(BUCKET, "b/" + name), read("in/" + name));
      assertSameBytes(read("out/" + name), read("in/" + name));
    }
    assertThat(s3.keys(BUCKET)).hasSize(4);
    return s3.keys(BUCKET).stream().map(key -> s3.headers(BUCKET, key)).toList();
  }

  @Test
  void storageClassAndAcl() throws IOException {
    assertThat(
            roundTrip(
                "-Dfs.s3a.create.storage.class=standard_ia",
                "-Dfs.s3a.acl.default=BucketOwnerFullControl"))
        .allSatisfy(
            headers ->
                assertThat(headers)
                    .containsEntry("x-amz-storage-class", "STANDARD_IA")
                    .containsEntry("x-amz-acl", "bucket-owner-full-control"));
  }

  @Test
  void serverManagedKey() throws IOException {
    roundTrip("-Dfs.s3a.encryption.algorithm=AES256");

    // The server encrypts so by default, which only the requests can tell from being asked to.
    assertThat(s3.requests().of(PUT_OBJECT, COPY_OBJECT, CREATE_MULTIPART_UPLOAD))
        .extracting(request -> request.header(ENCRYPTION))
        .containsOnly("AES256");
  }

  @ParameterizedTest
  @CsvSource({"SSE-KMS,aws:kms", "DSSE-KMS,aws:kms:dsse"})
  void kmsKey(String setting, String header) throws IOException {
    assertThat(
            roundTrip(
                "-Dfs.s3a.encryption.algorithm=" + setting, "-Dfs.s3a.encryption.key=alias/mine"))
        .allSatisfy(
            headers ->
                assertThat(headers)
                    .containsEntry(ENCRYPTION, header)
                    .containsEntry(ENCRYPTION + "-aws-kms-key-id", "alias/mine"));
  }

  @Test
  void customerKey() throws IOException {
    String key = Base64.getEncoder().encodeToString(noise(32, 1));

    assertThat(roundTrip("-Dfs.s3a.encryption.algorithm=SSE-C", "-Dfs.s3a.encryption.key=" + key))
        .allSatisfy(headers -> assertThat(headers).containsKey(ENCRYPTION + "-customer-key-md5"));
    assertThat(cp("s3://data/a", local("keyless")).exits(1).count("failed")).isEqualTo(2);
  }

  @Test
  void requesterPays() throws IOException {
    s3.requesterPays(BUCKET);

    assertThat(cp("s3://data/", local("refused")).exits(2).err()).contains("access denied");
    roundTrip("-Dfs.s3a.requester.pays.enabled=true");
  }

  @Test
  void proxyWithAPassword() throws IOException {
    try (HttpProxy proxy = HttpProxy.start("me", "p@ss/word")) {
      String host = "-Dfs.s3a.proxy.host=127.0.0.1";
      String port = "-Dfs.s3a.proxy.port=" + proxy.port();

      assertThat(cp(host, port, "s3://data/", local("refused")).exits(2).err()).contains("proxy");
      roundTrip(host, port, "-Dfs.s3a.proxy.username=me", "-Dfs.s3a.proxy.password=p@ss/word");

      assertThat(proxy.requestCount()).isEqualTo(s3.requests().count());
    }
  }

  @Test
  void hostExemptFromTheProxyIsReachedDirectly() throws IOException {
    try (HttpProxy proxy = HttpProxy.start()) {
      barge
          .with("http_proxy", proxy.endpoint().toString())
          .with("no_proxy", "localhost, 127.0.0.1");

      cp(write("f", "x"), "s3://data/f").exits(0);

      assertThat(proxy.requestCount()).isZero();
      assertThat(s3.text(BUCKET, "f")).isEqualTo("x");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create.storage.class=not/one",
        "encryption.algorithm=ROT13",
        "encryption.algorithm=SSE-C",
        "requester.pays.enabled=maybe"
      })
  void badValueIsRefusedBeforeAnyRequest(String setting) throws IOException {
    assertThat(cp("-Dfs.s3a." + setting, write("f", "x"), "s3://data/f").exits(2).err())
        .contains("fs.s3a.")
        .hasLineCount(1);
    assertThat(s3.requests().count()).isZero();
  }

  @Test
  void regionIsDiscovered() throws IOException {
    s3.createBucket("far", "eu-west-1");

    cp(write("f", "x"), "s3://far/f").exits(0);
    cp("s3://far/f", "s3://data/f").exits(0);

    assertThat(s3.text(BUCKET, "f")).isEqualTo("x");
    assertThat(s3.requests().of(PUT_OBJECT))
        .singleElement()
        .matches(request -> request.header("authorization").contains("/eu-west-1/"));
  }

  @Test
  void bucketsOwnKeysBeatTheGeneralOnes() throws IOException {
    s3.createBucket("other");
    s3.put(BUCKET, "f", "x");
    s3.accounts().addKey("OTHER", "other-secret");
    barge.with(
        "HADOOP_CONF_DIR",
        HadoopConfDir.write(
            scratch,
            Map.of(
                "fs.s3a.bucket.other.access.key",
                "OTHER",
                "fs.s3a.bucket.other.secret.key",
                "other-secret")));

    cp(
            "-Dfs.s3a.access.key=" + FakeS3.KEY.id(),
            "-Dfs.s3a.secret.key=" + FakeS3.KEY.secret(),
            "s3a://data/f",
            "s3a://other/f")
        .exits(0);

    assertThat(s3.text("other", "f")).isEqualTo("x");
    assertThat(s3.requests().all())
        .allMatch(
            request -> request.accessKeyId().equals("OTHER") == request.bucket().equals("other"));
  }

  @Test
  void sideBeatsOptionWhichBeatsFile() throws IOException {
    String key = "fs.s3a.create.storage.class";
    barge.with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, Map.of(key, "STANDARD_IA")));
    String file = write("f", "x");

    cp("--src-conf", key + "=GLACIER", file, "s3://data/1").exits(0);
    cp("-D", key + "=ONEZONE_IA", file, "s3://data/2").exits(0);
    cp("--dst-conf", key + "=GLACIER_IR", "-D", key + "=ONEZONE_IA", file, "s3://data/3").exits(0);

    assertThat(s3.keys(BUCKET))
        .extracting(name -> s3.headers(BUCKET, name).get("x-amz-storage-class"))
        .containsExactly("STANDARD_IA", "ONEZONE_IA", "GLACIER_IR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FAKEACCESSKEY", "OTHER"})
  void oneBucketNameOnTwoServers(String keyId) {
    s3.put(BUCKET, "small", noise(SMALL, 1));
    s3.put(BUCKET, "large", noise(LARGE, 2));
    try (FakeS3 other = FakeS3.start()) {
      other.createBucket(BUCKET);
      other.accounts().addKey(keyId, "other-secret");

      cp(
              "--src-conf",
              "fs.s3a.endpoint=" + s3.endpoint(),
              "-Dfs.s3a.endpoint=" + other.endpoint(),
              "--dst-conf",
              "fs.s3a.access.key=" + keyId,
              "--dst-conf",
              "fs.s3a.secret.key=other-secret",
              "s3://data/",
              "s3://data/")
          .exits(0);

      assertSameBytes(other.bytes(BUCKET, "small"), noise(SMALL, 1));
      assertSameBytes(other.bytes(BUCKET, "large"), noise(LARGE, 2));
      assertThat(other.requests().count(COPY_OBJECT, UPLOAD_PART_COPY)).isZero();
      assertThat(s3.requests().count(COPY_OBJECT, UPLOAD_PART_COPY, PUT_OBJECT)).isZero();
    }
  }
}
