package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.ASSUME_ROLE;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.CREATE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.InstanceMetadataMock;
import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.S3Request;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Temporary keys expire in the middle of a multipart upload. */
@Tag("slow")
class ExpiringKeysTest extends FakeS3Fixture {
  private static final String ROLE = "arn:aws:iam::123456789012:role/copier";

  private final byte[] large = noise(LARGE, 1);

  private FaultRule expireMidway() {
    return s3.faults()
        .on(UPLOAD_PART)
        .after(1)
        .times(1)
        .inject(Fault.before(request -> s3.accounts().expireTemporaryKeys()));
  }

  private void assertOneUploadWentOnWithNewKeys() {
    assertSameBytes(s3.bytes(BUCKET, "f"), large);
    List<S3Request> ends = s3.requests().of(CREATE_MULTIPART_UPLOAD, COMPLETE_MULTIPART_UPLOAD);
    assertThat(ends)
        .extracting(S3Request::accessKeyId)
        .hasSize(2)
        .doesNotHaveDuplicates()
        .doesNotContain(FakeS3.KEY.id());
  }

  @Test
  void assumedRoleIsAssumedAgain() throws IOException {
    expireMidway();

    cp(
            "-Dfs.s3a.assumed.role.arn=" + ROLE,
            "-Dfs.s3a.assumed.role.external.id=outside",
            write("f", large),
            "s3://data/f")
        .exits(0);

    assertOneUploadWentOnWithNewKeys();
    assertThat(s3.accounts().assumedRoles())
        .hasSize(2)
        .allSatisfy(
            form ->
                assertThat(form)
                    .containsEntry("RoleArn", ROLE)
                    .containsEntry("ExternalId", "outside"));
  }

  @Test
  void roleThatIsDeniedIsRefused() throws IOException {
    s3.accounts().deny(FakeS3.KEY, Action.ASSUME_ROLE);

    Run run = cp("-Dfs.s3a.assumed.role.arn=" + ROLE, write("f", "x"), "s3://data/f");

    assertThat(run.exits(2).err()).contains("cannot assume " + ROLE);
    assertThat(s3.keys(BUCKET)).isEmpty();
  }

  @Test
  void busyTokenServiceIsAskedAgain() throws IOException {
    s3.faults().on(ASSUME_ROLE).times(2).inject(Fault.slowDown());

    cp("-Dfs.s3a.assumed.role.arn=" + ROLE, write("f", "x"), "s3://data/f").exits(0);

    assertThat(s3.text(BUCKET, "f")).isEqualTo("x");
  }

  @Test
  void badRequestIsNotTakenForExpiry() {
    s3.put(BUCKET, "f", large);
    s3.faults().on(HEAD_OBJECT, GET_OBJECT).inject(Fault.error(400, "InvalidRequest"));

    Run run =
        cp("-Dbarge.attempts=2", "-Dfs.s3a.assumed.role.arn=" + ROLE, "s3://data/f", local("f"));

    assertThat(run.exits(1).err()).contains("InvalidRequest");
    assertThat(s3.accounts().assumedRoles()).hasSize(1);
  }

  @Test
  void rewrittenProfileIsReadAgain() throws IOException {
    writeProfile();
    s3.faults()
        .on(UPLOAD_PART)
        .after(1)
        .times(1)
        .inject(
            Fault.before(
                request -> {
                  AccessKey old = new AccessKey(request.accessKeyId(), "", "");
                  writeProfile();
                  s3.accounts().expire(old);
                }));

    keyless().with("AWS_PROFILE", "job").run("cp", write("f", large), "s3://data/f").exits(0);

    assertOneUploadWentOnWithNewKeys();
  }

  private void writeProfile() throws IOException {
    AccessKey key = s3.accounts().addTemporaryKey();
    write(
        ".aws/credentials",
        "[job]\naws_access_key_id=%s\naws_secret_access_key=%s\naws_session_token=%s\n"
            .formatted(key.id(), key.secret(), key.sessionToken()));
  }

  @Test
  void instanceRoleIsFetchedAgain() throws IOException {
    expireMidway();
    try (InstanceMetadataMock metadata =
        InstanceMetadataMock.start(s3.accounts()::addTemporaryKey)) {
      keyless()
          .with("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadata.endpoint().toString())
          .with("AWS_EC2_METADATA_DISABLED", "false")
          .launch("cp", write("f", large), "s3://data/f")
          .exits(0);

      assertThat(metadata.credentialsServed()).isEqualTo(2);
    }
    assertOneUploadWentOnWithNewKeys();
  }

  @Test
  void fixedKeysFailNamingTheExpiry() throws IOException {
    barge.with(variables(s3.accounts().addTemporaryKey()));
    expireMidway();

    assertThat(cp(write("f", large), "s3://data/f").exits(1).err())
        .contains("credentials have expired");
    assertThat(s3.keys(BUCKET)).isEmpty();
  }

  @Test
  void expiryIsNamedThoughAReplyToHeadHasNoBody() {
    barge.with(variables(s3.accounts().addTemporaryKey()));
    s3.put(BUCKET, "f", large);
    s3.faults()
        .on(HEAD_OBJECT)
        .after(1)
        .inject(Fault.before(request -> s3.accounts().expireTemporaryKeys()));

    assertThat(cp("s3://data/f", local("f")).exits(1).err()).contains("credentials have expired");
  }
}
