package dev.barge.store.s3.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.Service;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.testkit.AwsLoginMock;
import dev.barge.testkit.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The AWS command and Barge must find the same address, region and keys in the same files. The
 * command only signs a URL, and Barge only reads its settings, so neither talks to S3.
 */
@Tag("slow")
class AwsCliDifferentialTest {
  private static final String REFUSED = "refused";

  private static AwsLoginMock logins;

  @TempDir Path home;

  @BeforeAll
  static void start() {
    logins = AwsLoginMock.start();
  }

  @AfterAll
  static void stop() {
    logins.close();
  }

  static Stream<Arguments> cases() throws IOException {
    try (InputStream in = AwsCliDifferentialTest.class.getResourceAsStream("aws-profiles.txt")) {
      return Arrays.stream(new String(in.readAllBytes(), UTF_8).split("(?m)^=== ", -1))
          .skip(1)
          .map(text -> Arguments.of((Object[]) text.split("\n", 2)));
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void bothFindTheSame(String title, String files) throws Exception {
    Map<String, String> environment = arrange(files);

    String expected = ofTheCommand(environment);

    assertThat(expected.equals(REFUSED))
        .as(Files.readString(home.resolve("err")))
        .isEqualTo(title.startsWith(REFUSED));
    assertThat(ofBarge(environment, expected)).isEqualTo(expected);
  }

  private Map<String, String> arrange(String files) throws IOException {
    Map<String, String> environment = new HashMap<>(logins.variables());
    environment.put("HOME", home.toString());
    environment.put("PATH", System.getenv("PATH"));
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    for (String file : ("\n" + files).substring("\n--- ".length()).split("(?m)^--- ", -1)) {
      String[] nameAndText = spelledOut(file).split("\n", 2);
      if (nameAndText[0].equals("environment")) {
        nameAndText[1]
            .strip()
            .lines()
            .map(line -> line.split("=", 2))
            .forEach(pair -> environment.put(pair[0], pair[1]));
      } else {
        Files.writeString(
            Files.createDirectories(home.resolve(".aws")).resolve(nameAndText[0]), nameAndText[1]);
      }
    }
    return environment;
  }

  private String spelledOut(String text) {
    return text.replaceAll("<keys (\\w+)>", "aws_access_key_id = $1\naws_secret_access_key = of-$1")
        .replace("<home>", home.toString())
        .replace("<tab>", "\t")
        .replace("<cr>", "\r");
  }

  private String ofTheCommand(Map<String, String> environment) throws Exception {
    Path out = home.resolve("out");
    ProcessBuilder builder =
        new ProcessBuilder(
                Programs.inCheckoutOrSkip(".tools/awscli/bin/aws").toString(),
                "s3",
                "presign",
                "s3://data/f")
            .redirectOutput(out.toFile())
            .redirectError(home.resolve("err").toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process command = builder.start();
    try {
      assertThat(command.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      command.destroyForcibly();
    }
    if (command.exitValue() != 0) {
      return REFUSED;
    }
    String[] url = Files.readString(out).strip().split("\\?", 2);
    Map<String, String> query = new HashMap<>();
    for (String field : url[1].split("&", -1)) {
      String[] pair = field.split("=", 2);
      query.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
    }
    String[] scope = query.get("X-Amz-Credential").split("/", -1);
    return describe(
        URI.create(url[0].replace(".s3.amazonaws.", ".s3.us-east-1.amazonaws.")),
        scope[2],
        new AccessKeys(scope[0], "of-" + scope[0], query.get("X-Amz-Security-Token")));
  }

  private static String ofBarge(Map<String, String> environment, String expected) {
    Secrets secrets = new Secrets();
    try {
      Service.Setup setup =
          new AmazonService()
              .configure(
                  Location.parse("s3://data/f", secrets),
                  new Settings(Map.of(), Map.of(), environment, secrets));
      try (KeySource source = setup.keys()) {
        Endpoint endpoint = setup.endpoint();
        return describe(
            URI.create(endpoint.origin() + endpoint.path("f")),
            endpoint.region(),
            source.current());
      }
    } catch (StoreException e) {
      return expected.equals(REFUSED) ? REFUSED : e.getMessage();
    }
  }

  private static String describe(URI object, String region, AccessKeys keys) {
    return "%s in %s as %s, %s, %s"
        .formatted(object, region, keys.id(), keys.secret(), keys.token());
  }
}
