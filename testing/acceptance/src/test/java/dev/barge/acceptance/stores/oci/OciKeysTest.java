package dev.barge.acceptance.stores.oci;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.RequestGate;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.testkit.Programs;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.OciDialect;
import dev.barge.testkit.objectstore.OciUser;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** API keys and sessions, wherever users keep them. */
@Tag("slow")
class OciKeysTest extends OciFixture {
  private static final String AUTH = "fs.oci.client.auth.";
  private static final String PASSPHRASE = "s\u00e9same/ouvre+toi=1";
  private static final OciUser USER = OciSites.USER;
  private static final OciUser OTHER = OciUser.named("second");

  @Override
  boolean givesKey() {
    return false;
  }

  private Path save(String name, String text) throws IOException {
    Path file = scratch.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Run listWithKey(Path key, String... more) {
    List<String> words = new ArrayList<>(List.of(more));
    words.add("-D" + AUTH + "tenantId=" + OciUser.TENANCY);
    words.add("-D" + AUTH + "userId=" + USER.id());
    words.add("-D" + AUTH + "fingerprint=" + USER.fingerprint());
    words.add("-D" + AUTH + "pemfilepath=" + key);
    words.add(site.uri(""));
    return ls(words.toArray(String[]::new));
  }

  private Path convertedByOpenssl(String arguments) throws Exception {
    save("in.pem", USER.pem());
    save("passphrase", PASSPHRASE);
    List<String> command = new ArrayList<>(List.of(Programs.findOrSkip("openssl").toString()));
    command.addAll(
        List.of((arguments + " -in in.pem -out out.pem -passout file:passphrase").split(" ", -1)));
    Process openssl = new ProcessBuilder(command).directory(scratch.toFile()).start();
    assertThat(openssl.waitFor(1, TimeUnit.MINUTES) && openssl.exitValue() == 0).isTrue();
    return scratch.resolve("out.pem");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rsa -traditional -aes128",
        "rsa -traditional -aes256",
        "rsa -traditional -des3",
        "pkcs8 -topk8 -v2 aes256",
        "pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512",
        "pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA1"
      })
  void anEncryptedKeyOpensOnlyWithItsPassphrase(String conversion) throws Exception {
    Path key = convertedByOpenssl(conversion);
    Files.writeString(key, "\ufeff" + Files.readString(key).replace("\n", "\r\n"));

    listWithKey(key, "-D" + AUTH + "passphrase=" + PASSPHRASE).exits(0);

    assertThat(listWithKey(key).exits(2).err()).contains(key + ": is encrypted");
    assertThat(listWithKey(key, "-v", "-D" + AUTH + "passphrase=not-this-one").exits(2).err())
        .contains("Check the passphrase")
        .doesNotContain("not-this-one");
  }

  @Test
  void aPlainKeyMayBeTraditionalButNotUtf16() throws Exception {
    listWithKey(convertedByOpenssl("rsa -traditional")).exits(0);
    Path wide = Files.writeString(scratch.resolve("wide"), USER.pem(), StandardCharsets.UTF_16);
    assertThat(listWithKey(wide).exits(2).err()).contains("Save it as UTF-8");
  }

  @Test
  void aWrongKeyFileIsNamedBeforeAnyRequest() throws Exception {
    Map<Path, String> reasons =
        Map.of(
            scratch.resolve("absent"), "no such file",
            save("other", OTHER.pem()), "has the fingerprint " + OTHER.fingerprint(),
            save("cut", USER.pem().replaceFirst("(?m)^.{64}\n(?=.*\n-----END)", "")), "is damaged",
            save("text", "hello"), "is not an RSA private key",
            Files.move(convertedByOpenssl("rsa -pubout"), scratch.resolve("public")),
                "is a public key",
            convertedByOpenssl("pkcs8 -topk8 -scrypt"), "unsupported encryption");

    reasons.forEach(
        (key, reason) ->
            assertThat(listWithKey(key, "-D" + AUTH + "passphrase=" + PASSPHRASE).exits(2).err())
                .contains(key.toString(), reason));
    assertThat(cloud.requests().count()).isZero();
  }

  @Test
  void aProfileInheritsFromDefaultAndEachSideCanHaveItsOwn() throws Exception {
    save(".oci/key.pem", Files.readString(convertedByOpenssl("pkcs8 -topk8")));
    save(".oci/other.pem", OTHER.pem());
    String config =
        """
        # Two tenancies
        [DEFAULT]
        tenancy = %s
        user=%s
        key_file=~/.oci/key.pem
        pass_phrase=%s

        [ABROAD]
        user=%s
        key_file=~/.oci/other.pem
        """
            .formatted(OciUser.TENANCY, USER.id(), PASSPHRASE, OTHER.id());
    save(".oci/config", "\ufeff" + config.replace("\n", "\r\n"));
    dialect.identities().add(OTHER, "abroad");
    Site abroad = OciSites.site(cloud, "abroad", Map.of());
    site.with("f");

    assertCounts(
        mv("--dst-conf", "fs.oci.config.profile=ABROAD", site.uri(""), abroad.uri("")), 1, 0, 0);

    assertThat(site.names()).isEmpty();
    assertThat(abroad.names()).containsExactly("f");
    assertThat(ls(abroad.uri("")).exits(2).err()).contains("no such bucket, or access denied");
    assertThat(barge().run(command("doctor", "--write", site.uri(""))).exits(0).out())
        .contains("user = " + USER.id() + ", from the profile DEFAULT", "pass_phrase = ***")
        .doesNotContain(PASSPHRASE);
    environment.put("OCI_CLI_PROFILE", "ABROAD");
    ls(abroad.uri("")).exits(0);
    environment.put("OCI_CLI_PROFILE", "TYPO");
    assertThat(ls(abroad.uri("")).exits(2).err()).contains("TYPO does not exist", "ABROAD");
  }

  @Test
  void aBucketsOwnSettingsInCoreSiteLeadToAnotherServer() throws IOException {
    OciDialect otherDialect = new OciDialect();
    otherDialect.identities().add(OTHER, "abroad");
    try (FakeS3 otherCloud = FakeS3.start(otherDialect)) {
      Map<String, String> coreSite = new HashMap<>();
      USER.settings(cloud.endpoint(), scratch)
          .forEach((key, value) -> coreSite.put(key.replace(".oci.", ".oraclebmc."), value));
      OTHER
          .settings(otherCloud.endpoint(), scratch)
          .forEach((key, value) -> coreSite.put(key + ".data.abroad", value));
      environment.put("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, coreSite));
      Site abroad = OciSites.site(otherCloud, "abroad", Map.of());
      site.with("f");

      assertCounts(cp(site.uri("").replace("oci:", "oraclebmc:"), abroad.uri("")), 1, 0, 0);

      assertThat(abroad.tree("")).isEqualTo(site.tree(""));
    }
  }

  @Test
  void oneUriOnTwoServersIsTwoPlaces() throws IOException {
    OciDialect otherDialect = new OciDialect();
    otherDialect.identities().add(OTHER, OciDialect.NAMESPACE);
    try (FakeS3 otherCloud = FakeS3.start(otherDialect)) {
      Site twin = OciSites.site(otherCloud, OciDialect.NAMESPACE, Map.of()).with("stale");
      site.with("f");
      List<String> words = new ArrayList<>(List.of(site.uri(""), twin.uri("")));
      USER.settings(cloud.endpoint(), scratch)
          .forEach((key, value) -> words.add("-D" + key + "=" + value));
      OTHER
          .settings(otherCloud.endpoint(), scratch)
          .forEach((key, value) -> words.add("--dst-conf=" + key + "=" + value));

      assertDeleted(mirror(words.toArray(String[]::new)).exits(0), 1);

      assertThat(site.names()).containsExactly("f");
      assertThat(twin.tree("")).isEqualTo(site.tree(""));
    }
  }

  @Test
  void missingOrUnsupportedCredentialsAreRefusedAndTheInstanceIsNotTried() throws IOException {
    String uri = site.uri("");

    assertThat(ls(uri).exits(2).err()).contains("no credentials were found");
    assertThat(ls("-D" + AUTH + "userId=" + USER.id(), uri).exits(2).err())
        .contains(AUTH + "pemfilepath: is not set");
    assertThat(ls("-Dfs.oci.client.custom.authenticator=my.Own", uri).exits(2).err())
        .contains("fs.oci.client.custom.authenticator", "my.Own");
    Run pasted = barge().run(command("doctor", "-D" + AUTH + "pemfilepath=" + USER.pem(), uri));
    assertThat(pasted.out() + pasted.err())
        .contains("holds the key itself")
        .doesNotContain(USER.pem().lines().toList().get(5));
    save(".oci/config", "[DEFAULT]\nauthentication_type=resource_principal");
    assertThat(ls(uri).exits(2).err()).contains("is for resource_principal");
    save(".oci/config", "[DEFAULT]\nhunter2-hunter2");
    assertThat(ls(uri).exits(2).err()).contains("line 2").doesNotContain("hunter2");

    assertThat(instance.tokens()).isEmpty();
    assertThat(cloud.requests().count()).isZero();
  }

  @Test
  void anUnknownKeyAndAWrongClockAreToldApartAndNotRetried() throws IOException {
    adopt(OciSites.site(cloud, "elsewhere", OTHER.settings(cloud.endpoint(), scratch)));
    assertThat(ls(site.uri("")).exits(2).err()).contains("credentials were refused", OTHER.id());

    dialect.identities().add(OTHER, OciDialect.NAMESPACE);
    for (int minutes : new int[] {6, -6}) {
      dialect.identities().setClockAhead(Duration.ofMinutes(minutes));
      assertThat(ls(site.uri("")).exits(2).err()).contains("clock differs");
    }

    assertThat(cloud.requests().count()).isEqualTo(3);
    dialect.identities().setClockAhead(Duration.ofMinutes(3));
    ls(site.uri("")).exits(0);
  }

  @Test
  void aRequestWaitsItsTurnBeforeItIsSigned() throws IOException {
    Map<String, String> values = USER.settings(cloud.endpoint(), scratch);
    Path key = Files.writeString(Path.of(values.get(AUTH + "pemfilepath")), "not yet");
    AtomicInteger passed = new AtomicInteger();
    RequestGate gate =
        requests -> {
          passed.addAndGet(requests);
          assertDoesNotThrow(() -> Files.writeString(key, USER.pem()));
        };
    Secrets secrets = new Secrets();
    Location location = Location.parse(site.uri(""), secrets);
    Settings settings = new Settings(Map.of(), values, environment, secrets).through(gate);

    try (Store store = Providers.ofScheme(location.scheme()).open(location, settings)) {
      assertThat(store.stat("absent/")).isNull();
    }

    assertThat(passed.get()).isEqualTo(cloud.requests().count()).isOne();
  }

  @Test
  void aSessionIsReadAgainWhenRefusedAndItsExpiryIsNamed() throws IOException {
    save("key.pem", OTHER.pem());
    save("config", "[DEFAULT]\nkey_file=~/key.pem\nsecurity_token_file=~/token");
    environment.put("OCI_CLI_CONFIG_FILE", "~/config");
    startSession(Duration.ofHours(1));
    FaultRule refresh =
        cloud
            .faults()
            .on(PUT_OBJECT)
            .times(1)
            .inject(Fault.before(request -> startSession(Duration.ofHours(1))));

    assertCounts(cp(local().with("f").uri(""), site.uri("")), 1, 0, 0);

    assertThat(refresh.hits()).isOne();
    startSession(Duration.ofMinutes(-1));
    dialect.identities().expireTokens();
    assertThat(ls(site.uri("")).exits(2).err()).contains("have expired", "oci session");
  }

  private void startSession(Duration lifetime) throws IOException {
    dialect.identities().expireTokens();
    save("token", dialect.identities().issueToken(OTHER.keys().getPublic(), lifetime) + "\n");
  }

  @Test
  void aProfileAsPeopleEditItWorksOrIsExplained() throws IOException {
    save("key #1.pem", USER.pem());
    String config =
        "[DEFAULT]\nTenancy=%s\nUSER=%s\nkey_file=~/key #1.pem"
            .formatted(OciUser.TENANCY, USER.id());
    save(".oci/config", config);
    ls(site.uri("")).exits(0);

    for (Map.Entry<String, String> cause :
        Map.of(
                config + " # TODO",
                "has a comment after key_file",
                config.replace(USER.id(), '"' + USER.id() + '"'),
                "has user in quotes",
                config.replace("DEFAULT", "prod"),
                "one of the profiles [prod]")
            .entrySet()) {
      save(".oci/config", cause.getKey());
      assertThat(ls(site.uri("")).exits(2).err()).contains(cause.getValue());
    }
  }
}
