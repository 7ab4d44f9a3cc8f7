package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.RequestPayer;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

class AccessTest extends FakeS3Fixture {
  @BeforeEach
  void fill() {
    fake.put(BUCKET, "k", "x");
  }

  @Test
  void onlyKnownKeysWithTheirSecretsPass() {
    assertThat(get(as(fake.accounts().addKey("OTHER", "secret")), "k")).hasSize(1);
    assertRefused(
        403, "SignatureDoesNotMatch", () -> get(as(new AccessKey("OTHER", "wrong", "")), "k"));
    assertRefused(
        403, "InvalidAccessKeyId", () -> get(as(new AccessKey("NOBODY", "secret", "")), "k"));
  }

  @Test
  void anonymousAccessIsASwitch() {
    S3Client anonymous =
        open(
            Clients.plain(fake.endpoint())
                .credentialsProvider(AnonymousCredentialsProvider.create()));
    assertRefused(403, "AccessDenied", () -> get(anonymous, "k"));
    fake.accounts().allowAnonymous(true);
    assertThat(get(anonymous, "k")).hasSize(1);
  }

  @Test
  void deniedActionsFailForThatKeyAlone() {
    AccessKey limited = fake.accounts().addKey("LIMITED", "secret");
    fake.accounts().deny(limited, Action.DELETE_OBJECT, Action.LIST_BUCKET);
    assertRefused(
        403, "AccessDenied", () -> as(limited).deleteObject(r -> r.bucket(BUCKET).key("k")));
    assertThat(
            as(limited)
                .deleteObjects(
                    r ->
                        r.bucket(BUCKET)
                            .delete(d -> d.objects(ObjectIdentifier.builder().key("k").build())))
                .errors())
        .extracting(S3Error::code)
        .containsExactly("AccessDenied");
    assertRefused(403, "AccessDenied", () -> get(as(limited), "missing"));
    assertRefused(404, "NoSuchKey", () -> get(s3, "missing"));
  }

  @Test
  void theWrongRegionIsToldTheRightOne() {
    S3Client irish = open(Clients.plain(fake.endpoint()).region(Region.EU_WEST_1));
    irish.createBucket(r -> r.bucket("irish"));
    assertThat(irish.headBucket(r -> r.bucket("irish")).bucketRegion()).isEqualTo("eu-west-1");
    assertRefused(
        400, "AuthorizationHeaderMalformed", () -> s3.listObjectsV2(r -> r.bucket("irish")));
    assertThatThrownBy(() -> s3.headBucket(r -> r.bucket("irish")))
        .isInstanceOfSatisfying(
            S3Exception.class,
            e ->
                assertThat(
                        e.awsErrorDetails()
                            .sdkHttpResponse()
                            .firstMatchingHeader("x-amz-bucket-region"))
                    .contains("eu-west-1"));
  }

  @Test
  void aRequesterHasToAgreeToPay() {
    fake.requesterPays(BUCKET);
    assertRefused(403, "AccessDenied", () -> get(s3, "k"));
    assertThat(
            s3.headObject(r -> r.bucket(BUCKET).key("k").requestPayer(RequestPayer.REQUESTER))
                .requestChargedAsString())
        .isEqualTo("requester");
  }

  @Test
  void anAssumedRoleWorksUntilItExpires() throws IOException {
    String form =
        "Action=AssumeRole&RoleArn=arn%3Aaws%3Aiam%3A%3A123456789012%3Arole%2Fr&RoleSessionName=test";
    String reply = send(sign(SdkHttpMethod.POST, "/", "sts", form, true, Duration.ZERO), form);
    var xml = XmlInput.parse(reply.getBytes(UTF_8), "AssumeRoleResponse");
    S3Client role =
        as(
            new AccessKey(
                xml.text("AccessKeyId"), xml.text("SecretAccessKey"), xml.text("SessionToken")));
    assertThat(get(role, "k")).hasSize(1);
    assertThat(fake.accounts().assumedRoles().get(0)).containsEntry("RoleSessionName", "test");
    fake.accounts().expireTemporaryKeys();
    assertRefused(400, "ExpiredToken", () -> get(role, "k"));
  }

  @Test
  void aSignatureCoversHeadersBodyAndTime() throws IOException {
    SdkHttpRequest signed = sign(SdkHttpMethod.PUT, "/bucket/k", "s3", "abc", true, Duration.ZERO);
    assertThat(send(signed, "abd")).contains("XAmzContentSHA256Mismatch");
    assertThat(send(signed.toBuilder().putHeader("x-amz-acl", "private").build(), "abc"))
        .contains("not signed");
    assertThat(
            send(
                sign(SdkHttpMethod.PUT, "/bucket/k", "s3", "abc", true, Duration.ofHours(1)),
                "abc"))
        .contains("RequestTimeTooSkewed");
    assertThat(fake.text(BUCKET, "k")).isEqualTo("x");
  }

  @Test
  void anUnsignedPayloadIsAccepted() throws IOException {
    SdkHttpRequest signed = sign(SdkHttpMethod.PUT, "/bucket/k", "s3", "abc", false, Duration.ZERO);
    assertThat(signed.firstMatchingHeader("x-amz-content-sha256")).contains("UNSIGNED-PAYLOAD");
    assertThat(send(signed, "abd")).isEmpty();
    assertThat(fake.text(BUCKET, "k")).isEqualTo("abd");
  }

  /** Signs as for HTTPS, since the SDK signs every payload that goes over plain HTTP. */
  private SdkHttpRequest sign(
      SdkHttpMethod method,
      String path,
      String service,
      String body,
      boolean signPayload,
      Duration skew) {
    var request =
        SdkHttpRequest.builder()
            .method(method)
            .uri(fake.endpoint().resolve(path))
            .protocol("https")
            .putHeader("Content-Length", Integer.toString(body.length()))
            .build();
    return AwsV4HttpSigner.create()
        .sign(
            r ->
                r.identity(AwsBasicCredentials.create(FakeS3.KEY.id(), FakeS3.KEY.secret()))
                    .request(request)
                    .payload(ContentStreamProvider.fromUtf8String(body))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                    .putProperty(AwsV4HttpSigner.REGION_NAME, FakeS3.REGION)
                    .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, signPayload)
                    .putProperty(HttpSigner.SIGNING_CLOCK, Clock.offset(Clock.systemUTC(), skew)))
        .request()
        .toBuilder()
        .protocol("http")
        .build();
  }

  private static String send(SdkHttpRequest request, String body) throws IOException {
    try (var http = Clients.http().build()) {
      var reply =
          http.prepareRequest(
                  HttpExecuteRequest.builder()
                      .request(request)
                      .contentStreamProvider(ContentStreamProvider.fromUtf8String(body))
                      .build())
              .call()
              .responseBody();
      return reply.isEmpty() ? "" : new String(reply.get().readAllBytes(), UTF_8);
    }
  }
}
