package dev.barge.acceptance.stores.s3;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys work from every place that users keep them, and show in no output. */
@Tag("slow")
class KeySourcesTest extends FakeS3Fixture {
  private static final String ID = FakeS3.KEY.id();
  private static final String SECRET = FakeS3.KEY.secret();
  private static final String ENCODED = URLEncoder.encode(SECRET, UTF_8);

  enum Source {
    URL,
    ENCODED_URL,
    OPTION,
    SIDE_OPTION,
    S3N_KEYS,
    CORE_SITE,
    CREDENTIAL_PROVIDER,
    PROFILE,
    ENVIRONMENT
  }

  /** Puts the keys in place, and returns the options and the target. */
  private List<String> arrange(Source source) throws IOException {
    barge = keyless();
    Map<String, String> keys = Map.of("fs.s3a.access.key", ID, "fs.s3a.secret.key", SECRET);
    return switch (source) {
      case URL -> List.of("s3://" + ID + ":" + SECRET + "@data/f");
      case ENCODED_URL -> List.of("s3a://" + ID + ":" + ENCODED + "@data/f");
      case OPTION ->
          List.of("-D", "fs.s3a.access.key=" + ID, "-Dfs.s3a.secret.key=" + SECRET, "s3a://data/f");
      case SIDE_OPTION ->
          List.of(
              "--dst-conf",
              "fs.s3a.access.key=" + ID,
              "--dst-conf=fs.s3a.secret.key=" + SECRET,
              "s3a://data/f");
      case S3N_KEYS ->
          List.of(
              "-Dfs.s3n.awsAccessKeyId=" + ID,
              "-Dfs.s3n.awsSecretAccessKey=" + SECRET,
              "s3n://data/f");
      case CORE_SITE -> {
        barge.with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, keys));
        yield List.of("s3a://data/f");
      }
      case CREDENTIAL_PROVIDER ->
          List.of("-Dhadoop.security.credential.provider.path=" + keyStore(keys), "s3a://data/f");
      case PROFILE -> {
        write(
            ".aws/credentials",
            "[default]\naws_access_key_id=%s\naws_secret_access_key=%s\n".formatted(ID, SECRET));
        yield List.of("s3://data/f");
      }
      case ENVIRONMENT -> {
        barge.with(variables(FakeS3.KEY));
        yield List.of("s3://data/f");
      }
    };
  }

  private String keyStore(Map<String, String> keys) throws IOException {
    String uri = "jceks://file" + local("keys.jceks");
    Configuration configuration = new Configuration();
    configuration.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, uri);
    CredentialProvider provider = CredentialProviderFactory.getProviders(configuration).get(0);
    for (Map.Entry<String, String> key : keys.entrySet()) {
      provider.createCredentialEntry(key.getKey(), key.getValue().toCharArray());
    }
    provider.flush();
    return uri;
  }

  /** Launched, so that what libraries print is seen too, and so that no key of the user's is. */
  @ParameterizedTest
  @EnumSource
  void keysWorkAndStayHidden(Source source) throws IOException {
    write("in/good", "x");
    write("in/bad", "y");
    // A server may quote a request in its error.
    s3.faults()
        .on(PUT_OBJECT)
        .key("f/bad")
        .inject(Fault.error(400, "Bad " + SECRET + " " + ENCODED));
    List<String> arguments = new ArrayList<>(List.of("cp", "-v", "--json", local("in")));
    arguments.addAll(arrange(source));

    Run run = barge.launch(arguments.toArray(String[]::new)).exits(1);

    assertThat(s3.text(BUCKET, "f/good")).isEqualTo("x");
    assertThat(run.err()).contains("Bad ***", "at dev.barge.");
    assertThat(run.out() + run.err()).doesNotContain(SECRET, ENCODED);
  }

  @Test
  void refusalsQuoteNoSecret() throws IOException {
    String file = write("f", "x");
    String login = ID + ":" + SECRET + "@";
    List<List<String>> mistakes =
        List.of(
            List.of(file, "s3://" + login + "absent/f"),
            List.of(file, "s4://" + login + "data/f"),
            List.of(file, "s3://WRONGKEY:" + SECRET + "@data/f"),
            List.of("s3://" + login + "data/absent", local("out")),
            List.of("--secret=" + SECRET, file, "s3://data/f"),
            List.of("-Dfs.s3a.secret.key=" + SECRET, file, "s3://data/f"),
            List.of("-Dfs.s3a.endpoint=http://" + login + "127.0.0.1:1", file, "s3://data/f"));

    for (List<String> mistake : mistakes) {
      Run run =
          keyless()
              .run(Stream.concat(Stream.of("cp", "-v"), mistake.stream()).toArray(String[]::new));
      assertThat(run.exits(2).err()).isNotEmpty().doesNotContain(SECRET, ENCODED);
    }
    assertThat(s3.keys(BUCKET)).isEmpty();
  }

  @Test
  void withNoKeysAnywhereItSaysWhereTheyGo() {
    assertThat(keyless().run("ls", "s3://data/").exits(2).err())
        .contains("no AWS credentials found. Set AWS_ACCESS_KEY_ID");
    assertThat(keyless().with("AWS_PROFILE", "typo").run("ls", "s3://data/").exits(2).err())
        .contains("the profile typo is missing");
  }

  @Test
  void aCommentMayFollowAValueThatHasNoBlanks() throws IOException {
    write(".aws/config", "[default]\nregion = us-east-1  # Virginia\n");
    write(
        ".aws/credentials",
        "[default]\naws_access_key_id = %s ; mine\naws_secret_access_key = %s\n"
            .formatted(ID, SECRET));

    keyless().run("ls", "s3://data/").exits(0);
  }

  @Test
  void aProfileTakesNamesInAnyCaseAndNamesQuotes() throws IOException {
    String profile = "[default]\nAWS_ACCESS_KEY_ID = %s\nAws_Secret_Access_Key=%s\n";
    write(".aws/credentials", profile.formatted(ID, SECRET));
    keyless().run("ls", "s3://data/").exits(0);

    write(".aws/credentials", profile.formatted('"' + ID + '"', '"' + SECRET + '"'));
    assertThat(keyless().run("ls", "s3://data/").exits(2).err()).contains("key is in quotes");
    write(".aws/credentials", profile.formatted(ID, ""));
    assertThat(keyless().with("AWS_PROFILE", "default").run("ls", "s3://data/").exits(2).err())
        .contains("Check the profile default");
    write(".aws/config", "[default]\nregion = 'us-east-1'\n");
    assertThat(barge.run("ls", "s3://data/").exits(2).err()).contains("region is in quotes");
  }
}
