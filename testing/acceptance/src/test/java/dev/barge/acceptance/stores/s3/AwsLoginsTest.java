package dev.barge.acceptance.stores.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.AwsLoginMock;
import dev.barge.testkit.InstanceMetadataMock;
import dev.barge.testkit.Programs;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Launched, since the SDK finds these logins by the process's own variables. */
@Tag("slow")
class AwsLoginsTest extends FakeS3Fixture {
  /** The SDK's own parser refuses the comment. */
  private static final String PROFILE =
      "[default]\nregion = us-east-1\ns3 =\n  # a comment\n  max_queue_size = 1\n";

  private static final String START = "https://start.invalid/start";

  private final Instant later =
      Instant.now().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
  private final AwsLoginMock logins = AwsLoginMock.start();

  @BeforeEach
  void dropKeys() {
    barge = keyless().with(logins.variables());
  }

  @AfterEach
  void stopLogins() {
    logins.close();
  }

  private static String digest(String algorithm, String text) throws Exception {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
  }

  /** S3 does not know the mock's keys, but notes which it was shown. */
  private void assertBothSignWith(String id, String token) {
    String command = Programs.inCheckoutOrSkip(".tools/awscli/bin/aws").toString();
    barge.start(List.of(command), List.of("s3", "ls", "s3://data/")).await();
    int byCommand = s3.requests().all().size();

    Run run = barge.launch("ls", "s3://data/");

    assertThat(byCommand).isPositive();
    assertThat(s3.requests().all())
        .as(run.err())
        .hasSizeGreaterThan(byCommand)
        .extracting(request -> request.accessKeyId() + " " + request.header("x-amz-security-token"))
        .containsOnly(id + " " + token);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void singleSignOn(boolean withSession) throws Exception {
    write(
        ".aws/config",
        PROFILE
            + "sso_account_id = 123456789012\nsso_role_name = Reader\n"
            + (withSession ? "sso_session = our org\n[sso-session 'our org']\n" : "")
            + "sso_region = eu-west-1\nsso_start_url = "
            + START);
    write(
        ".aws/sso/cache/" + digest("SHA-1", withSession ? "our org" : START) + ".json",
        """
        {"startUrl": "%s", "region": "eu-west-1", "accessToken": "saved-token", "expiresAt": "%s"}
        """
            .formatted(START, later));

    assertBothSignWith("Reader-in-123456789012", "saved-token");
  }

  @Test
  void aLoginByTheConsole() throws Exception {
    String session = "arn:aws:iam::123456789012:user/me";
    write(".aws/config", PROFILE + "login_session = " + session);
    write(
        ".aws/login/cache/" + digest("SHA-256", session) + ".json",
        """
        {"accessToken": {"accessKeyId": "CONSOLE", "secretAccessKey": "console-secret",
          "sessionToken": "saved-token", "accountId": "123456789012", "expiresAt": "%s"},
         "tokenType": "aws_sigv4", "refreshToken": "unused", "idToken": "unused",
         "clientId": "arn:aws:signin:::devtools/same-device", "dpopKey": "unused"}
        """
            .formatted(later));

    assertBothSignWith("CONSOLE", "saved-token");
  }

  @Test
  void aProfileWithNoKeysLeadsToTheInstancesRole() throws IOException {
    try (InstanceMetadataMock machine =
        InstanceMetadataMock.start(s3.accounts()::addTemporaryKey)) {
      write(".aws/config", PROFILE.replace("default", "profile job"));
      barge
          .with("AWS_PROFILE", "job")
          .with("AWS_EC2_METADATA_SERVICE_ENDPOINT", machine.endpoint().toString())
          .with("AWS_EC2_METADATA_DISABLED", "false");

      barge.launch("cp", write("f", "x"), "s3://data/f").exits(0);

      assertThat(machine.credentialsServed()).isEqualTo(1);
    }
  }
}
