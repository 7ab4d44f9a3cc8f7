package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.MinioBucket;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.HttpProxy;
import dev.barge.testkit.MinioServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both TLS engines against MinIO. The engine is chosen per process, so the command is launched. */
@Tag("slow")
class TlsTest extends FakeS3Fixture {
  private static final String NATIVE = "-Dbarge.jdkTls=false";
  private static final String JDK = "-Dbarge.jdkTls=true";

  @TempDir static Path serverFiles;
  private static MinioServer minio;
  private MinioBucket bucket;

  @BeforeAll
  static void startMinio() throws IOException {
    minio = MinioServer.startWithTls(serverFiles);
  }

  @AfterAll
  static void stopMinio() {
    if (minio != null) {
      minio.close();
    }
  }

  @BeforeEach
  void aimAtMinio() {
    bucket = MinioBucket.create(minio);
    barge.with(bucket.variables());
  }

  private void trustServer() {
    barge.with("AWS_CA_BUNDLE", minio.certificate().orElseThrow().pemFile().toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {NATIVE, JDK})
  void trustedServerCarriesDataBothWays(String engine) throws IOException {
    write("in/small", noise(SMALL, 1));
    write("in/large", noise(LARGE, 2));
    trustServer();
    barge.with("BARGE_OPTS", engine);

    barge.launch("cp", "in", bucket.uri("")).exits(0);
    barge.launch("cp", bucket.uri(""), "out").exits(0);

    for (String name : List.of("small", "large")) {
      assertSameBytes(bucket.read(name), read("in/" + name));
      assertSameBytes(read("out/" + name), read("in/" + name));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {NATIVE, JDK})
  void untrustedCertificateIsRefused(String engine) throws IOException {
    Run run = barge.with("BARGE_OPTS", engine).launch("cp", write("f", "x"), bucket.uri(""));

    assertThat(run.exits(2).err()).contains("is not trusted", "AWS_CA_BUNDLE").hasLineCount(1);
    assertThat(bucket.keys()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {NATIVE, JDK})
  void certificateForAnotherNameIsRefused(String engine) throws IOException {
    // With a hosts file of its own, the JVM asks no name server.
    String hosts = write("hosts", "127.0.0.1 other.test\n");
    trustServer();
    barge
        .with("BARGE_OPTS", engine + " -Djdk.net.hosts.file=" + hosts)
        .with("AWS_ENDPOINT_URL", "https://other.test:" + minio.endpoint().getPort());

    Run run =
        barge.launch("cp", "-Dfs.s3a.path.style.access=true", write("f", "x"), bucket.uri(""));

    assertThat(run.exits(2).err()).contains("is not trusted", "matching other.test");
    assertThat(bucket.keys()).isEmpty();
  }

  @Test
  void proxyTunnelsWithItsPassword() throws IOException {
    trustServer();
    String file = write("f", noise(SMALL, 1));
    try (HttpProxy proxy = HttpProxy.start("me", "p@ss/word")) {
      barge.with("HTTPS_PROXY", "http://me:not-the-password@127.0.0.1:" + proxy.port());
      assertThat(cp("-v", file, bucket.uri("")).exits(2).err())
          .contains("407")
          .doesNotContain("not-the-password");

      barge.with("HTTPS_PROXY", "http://me:p%40ss%2Fword@127.0.0.1:" + proxy.port());
      cp(file, bucket.uri("")).exits(0);

      assertThat(proxy.requestCount()).isPositive();
      assertSameBytes(bucket.read("f"), read("f"));
    }
  }
}
