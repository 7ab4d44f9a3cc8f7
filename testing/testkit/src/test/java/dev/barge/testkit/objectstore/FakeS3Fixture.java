package dev.barge.testkit.objectstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A fresh server with one bucket for each test. */
abstract class FakeS3Fixture {
  static final String BUCKET = "bucket";
  static final int MIB = 1 << 20;

  final FakeS3 fake = FakeS3.start();
  private final List<S3Client> clients = new ArrayList<>();
  final S3Client standard = open(Clients.standard(fake.endpoint()));
  final S3Client s3 = open(Clients.plain(fake.endpoint()));

  @BeforeEach
  void createBucket() {
    fake.createBucket(BUCKET);
  }

  @AfterEach
  void stop() {
    clients.forEach(S3Client::close);
    fake.close();
  }

  final S3Client open(S3ClientBuilder builder) {
    S3Client client = builder.build();
    clients.add(client);
    return client;
  }

  S3Client as(AccessKey key) {
    return open(Clients.plain(fake.endpoint()).credentialsProvider(Clients.provider(key)));
  }

  static void put(S3Client client, String key, String text) {
    client.putObject(r -> r.bucket(BUCKET).key(key), RequestBody.fromString(text));
  }

  static byte[] get(S3Client client, String key) {
    return client.getObjectAsBytes(r -> r.bucket(BUCKET).key(key)).asByteArray();
  }

  static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  static String crc32c(byte[] bytes) {
    var crc = new java.util.zip.CRC32C();
    crc.update(bytes);
    return base64((int) crc.getValue());
  }

  static String base64(int crc) {
    return Hashes.base64(ByteBuffer.allocate(4).putInt(crc).array());
  }

  static void assertRefused(int status, String code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            S3Exception.class,
            e ->
                assertThat(e.statusCode() + " " + e.awsErrorDetails().errorCode())
                    .isEqualTo(status + " " + code));
  }

  /** For uploads: a JDK connection drops the body of an error that comes before 100 Continue. */
  static void assertStatus(int status, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            S3Exception.class, e -> assertThat(e.statusCode()).isEqualTo(status));
  }
}
