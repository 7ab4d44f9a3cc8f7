package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

class FaultsTest extends FakeS3Fixture {
  @BeforeEach
  void fill() {
    fake.put(BUCKET, "k", "0123456789");
  }

  @Test
  void aRuleStrikesItsKeyAsOftenAsTold() {
    fake.put(BUCKET, "other", "x");
    FaultRule rule =
        fake.faults().on(Operation.GET_OBJECT).key("k").after(1).times(1).inject(Fault.slowDown());
    get(s3, "k");
    get(s3, "other");
    assertRefused(503, "SlowDown", () -> get(s3, "k"));
    get(s3, "k");
    assertThat(rule.hits()).isEqualTo(1);
    assertThat(fake.requests().all())
        .extracting(S3Request::key)
        .containsExactly("k", "other", "k", "k");
    assertThat(fake.requests().peakInFlight()).isEqualTo(1);
  }

  @Test
  void aRuleWithoutLimitHoldsUntilRemoved() {
    FaultRule rule = fake.faults().onAnything().inject(Fault.tooManyRequests());
    assertStatus(429, () -> get(s3, "k"));
    assertStatus(429, () -> put(s3, "k", "x"));
    rule.remove();
    assertThat(get(s3, "k")).hasSize(10);
  }

  @Test
  void theSdkFindsAnErrorInsideA200() {
    fake.faults().on(Operation.COPY_OBJECT).inject(Fault.errorAfter200("InternalError"));
    assertThatThrownBy(
            () ->
                s3.copyObject(
                    r ->
                        r.sourceBucket(BUCKET)
                            .sourceKey("k")
                            .destinationBucket(BUCKET)
                            .destinationKey("c")))
        .isInstanceOfSatisfying(
            S3Exception.class,
            e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo("InternalError"));
    assertThat(fake.exists(BUCKET, "c")).isFalse();
  }

  @Test
  void aBatchDeleteCanFailForSomeKeys() {
    fake.put(BUCKET, "other", "x");
    fake.faults()
        .on(Operation.DELETE_OBJECTS)
        .inject(Fault.errorForKeys("k"::equals, "InternalError"));
    var objects =
        fake.keys(BUCKET).stream().map(key -> ObjectIdentifier.builder().key(key).build()).toList();
    assertThat(s3.deleteObjects(r -> r.bucket(BUCKET).delete(d -> d.objects(objects))).errors())
        .extracting(S3Error::key)
        .containsExactly("k");
    assertThat(fake.keys(BUCKET)).containsExactly("k");
  }

  @Test
  void aDroppedReplyHidesWorkThatWasDone() {
    fake.faults().on(Operation.PUT_OBJECT).inject(Fault.dropReply());
    assertThatThrownBy(() -> put(s3, "k", "new")).isInstanceOf(SdkClientException.class);
    assertThat(fake.text(BUCKET, "k")).isEqualTo("new");
  }

  @Test
  void onlyAChecksumCatchesAFlippedUpload() {
    fake.faults().on(Operation.PUT_OBJECT).inject(Fault.flipUploadBit(1));
    assertRefused(400, "BadDigest", () -> put(standard, "k", "000"));
    put(s3, "k", "000");
    assertThat(fake.text(BUCKET, "k")).isEqualTo("010");
  }

  @Test
  void downloadsCanBeFlippedAndCut() throws IOException {
    fake.faults().on(Operation.GET_OBJECT).times(1).inject(Fault.flipDownloadBit(12));
    assertThat(get(s3, "k")).asString(UTF_8).isEqualTo("0133456789");
    fake.faults().on(Operation.GET_OBJECT).inject(Fault.cutDownload(4));
    try (Socket socket = anonymousGet()) {
      assertThat(socket.getInputStream().readAllBytes())
          .asString(UTF_8)
          .contains("Content-Length: 10")
          .endsWith("\r\n0123");
    }
  }

  @Test
  void aDripSendsTheBodyByteByByte() {
    fake.put(BUCKET, "k", "x");
    fake.faults().on(Operation.GET_OBJECT).inject(Fault.drip());
    assertThat(get(s3, "k")).asString(UTF_8).isEqualTo("x");
  }

  @Test
  void aCallbackRunsBeforeTheRequest() {
    fake.faults()
        .on(Operation.GET_OBJECT)
        .inject(Fault.before(request -> fake.put(BUCKET, request.key(), "changed")));
    assertThat(get(s3, "k")).asString(UTF_8).isEqualTo("changed");
  }

  @Test
  void aFailedCallbackIsReportedOnClosing() {
    fake.faults().onAnything().inject(Fault.before(request -> fake.bytes(BUCKET, "missing")));
    assertThatThrownBy(() -> get(s3, "k")).isInstanceOf(SdkClientException.class);
    assertThatThrownBy(fake::close)
        .isInstanceOf(AssertionError.class)
        .rootCause()
        .hasMessageContaining("missing");
  }

  @Test
  void closingEndsSixHundredStuckConnections() throws Exception {
    var arrived = new CountDownLatch(600);
    fake.faults().onAnything().inject(Fault.before(request -> arrived.countDown()));
    fake.faults().onAnything().times(200).inject(Fault.silence());
    fake.faults().onAnything().times(200).inject(Fault.stallDownload(1));
    fake.faults().onAnything().inject(Fault.drip());
    fake.put(BUCKET, "k", random(10_000));
    List<Socket> sockets = new ArrayList<>();
    try {
      for (int count = 0; count < 600; count++) {
        sockets.add(anonymousGet());
      }
      arrived.await();
      assertThat(fake.requests().peakInFlight()).isEqualTo(600);
      fake.close();
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(thread -> thread.getName().equals("fake-s3-" + fake.port()));
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  private Socket anonymousGet() throws IOException {
    fake.accounts().allowAnonymous(true);
    var socket = new Socket(LoopbackServer.address(), fake.port());
    socket.getOutputStream().write("GET /bucket/k HTTP/1.1\r\nHost: fake\r\n\r\n".getBytes(UTF_8));
    return socket;
  }
}
