package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.objectstore.Clients;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

class FaultProxyTest {
  private static final int SIZE = 200_000;

  private final FakeS3 fake = FakeS3.start();
  private final FaultProxy proxy = FaultProxy.start(fake.port());
  private final S3Client s3 = Clients.plain(proxy.endpoint()).build();

  @BeforeEach
  void fill() {
    fake.createBucket("bucket");
    fake.put("bucket", "large", new byte[SIZE]);
    fake.put("bucket", "small", new byte[1000]);
    fake.accounts().allowAnonymous(true);
  }

  @AfterEach
  void stop() {
    s3.close();
    proxy.close();
    fake.close();
  }

  private byte[] get(String key) {
    return s3.getObjectAsBytes(r -> r.bucket("bucket").key(key)).asByteArray();
  }

  @Test
  void aFlipWaitsForALargeDownload() {
    proxy.flipDownloadBit(5000, 1);
    for (int round = 0; round < 10; round++) {
      assertThat(get("small")).isEqualTo(new byte[1000]);
    }
    assertThat(get("large")).containsOnlyOnce(1);
    assertThat(get("large")).isEqualTo(new byte[SIZE]);
    assertThat(proxy.faultsInjected()).isEqualTo(1);
  }

  @Test
  void aFlippedUploadIsRefused() {
    proxy.flipUploadBit(100_000, 1);
    assertThatThrownBy(
            () ->
                s3.putObject(
                    r -> r.bucket("bucket").key("k"), RequestBody.fromBytes(new byte[SIZE])))
        .isInstanceOf(S3Exception.class);
    s3.putObject(r -> r.bucket("bucket").key("k"), RequestBody.fromBytes(new byte[SIZE]));
  }

  @Test
  void aDownloadIsCut() throws IOException {
    proxy.cutDownload(70_000, 1);
    assertThat(RawHttp.exchange(proxy.port(), RawHttp.request("GET /bucket/large")))
        .hasSize(70_000);
  }

  @Test
  void silencePassesNothingUntilHealed() throws IOException {
    proxy.goSilent();
    try (var socket = new Socket(LoopbackServer.address(), proxy.port())) {
      socket.getOutputStream().write(RawHttp.request("GET /bucket/small").getBytes(UTF_8));
      socket.shutdownOutput();
      assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }
    assertThat(fake.requests().count()).isZero();
    proxy.heal();
    assertThat(get("small")).hasSize(1000);
  }
}
