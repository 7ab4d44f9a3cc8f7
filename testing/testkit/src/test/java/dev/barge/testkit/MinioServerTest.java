package dev.barge.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("slow")
class MinioServerTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void servesObjectsUntilClosed(boolean tls, @TempDir Path dir) throws IOException {
    ProcessHandle process;
    try (MinioServer minio = tls ? MinioServer.startWithTls(dir) : MinioServer.start(dir)) {
      process = ProcessHandle.of(minio.pid()).orElseThrow();
      S3Client s3 = minio.client();
      s3.createBucket(r -> r.bucket("bucket"));
      s3.putObject(r -> r.bucket("bucket").key("key"), RequestBody.fromString("text"));

      assertThat(s3.getObjectAsBytes(r -> r.bucket("bucket").key("key")).asUtf8String())
          .isEqualTo("text");
      assertThat(minio.endpoint()).hasScheme(tls ? "https" : "http");
    }
    assertThat(process.isAlive()).isFalse();
  }
}
