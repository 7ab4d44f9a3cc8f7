package dev.barge.acceptance.stores.gcs;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.testkit.objectstore.Operation.ASSUME_ROLE;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.HttpProxy;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.GcsAccounts;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.GcsServiceKey;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class GcsCredentialsTest extends GcsFixture {
  private static final String ACCOUNT = "fs.gs.auth.service.account.";
  private static final String USER = "someone@example.com";
  private static final GcsServiceKey STRANGER = GcsServiceKey.generate("stranger");

  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void fillBucket() throws IOException {
    adopt(new FakeSite(cloud, "other", "gs://other", GcsSites.endpoints(cloud)));
    data.with("f");
    accounts.addUser(USER, "client", "client-secret", "1//refresh-token");
    environment.put("GCE_METADATA_HOST", cloud.endpoint().getAuthority());
  }

  @Override
  protected Barge barge() {
    return super.barge().with(environment);
  }

  private Run list(String... settings) {
    return ls(
        Stream.concat(Stream.of(settings).map(one -> "-D" + one), Stream.of("-v", data.uri("")))
            .toArray(String[]::new));
  }

  private void assertListsAs(String account, String... settings) {
    assertThat(list(settings).exits(0).out()).contains("f");
    assertThat(accounts.callers()).containsExactly(account);
  }

  private String keyFile(GcsServiceKey key) throws IOException {
    return Files.writeString(scratch.resolve(key.id()), key.json(cloud.endpoint())).toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\ufeff"})
  void aJsonKeyWorksAsWindowsSavesIt(String mark) throws IOException {
    String text = GcsSites.KEY.json(cloud.endpoint()).replace("\n", "\r\n");
    Path file = scratch.resolve("key.json");
    Files.writeString(file, mark + text);

    assertListsAs(
        GcsSites.KEY.email(),
        "fs.gs.auth.type=SERVICE_ACCOUNT_JSON_KEYFILE",
        ACCOUNT + "json.keyfile=" + file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE"})
  void aJsonKeyInUtf16IsRefusedWithTheCure(Charset charset) throws IOException {
    Path file =
        Files.writeString(
            scratch.resolve("key.json"), GcsSites.KEY.json(cloud.endpoint()), charset);

    assertThat(list(ACCOUNT + "json.keyfile=" + file).exits(2).err()).contains("Save it as UTF-8");
  }

  @Test
  void aP12KeyWorksUnderItsOldestNames() throws Exception {
    Path file = scratch.resolve("key.p12");
    GcsServiceKey key = GcsServiceKey.generateP12("old", file);
    accounts.add(key);

    assertListsAs(
        key.email(),
        "google.cloud.auth.service.account.enable=true",
        "fs.gs.service.account.auth.email=" + key.email(),
        "google.cloud.auth.service.account.keyfile=" + file);
    assertThat(list(ACCOUNT + "keyfile=" + file).exits(2).err()).contains(ACCOUNT + "email");
    assertThat(list(ACCOUNT + "json.keyfile=" + file).exits(2).err()).contains("not a JSON key");
  }

  @Test
  void aKeyPastedIntoCoreSiteWorks() throws IOException {
    Map<String, String> site = new HashMap<>(GcsSites.login(GcsSites.KEY));
    site.put(ACCOUNT + "private.key", GcsSites.KEY.pem().replace("\n", "\\n"));
    environment.put("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, site));

    assertListsAs(GcsSites.KEY.email());
  }

  @Test
  void aKeyOnTheCommandLineBeatsTheTypeInCoreSite() throws IOException {
    environment.put(
        "HADOOP_CONF_DIR",
        HadoopConfDir.write(scratch, Map.of("fs.gs.auth.type", "COMPUTE_ENGINE")));

    assertListsAs(GcsSites.KEY.email(), ACCOUNT + "json.keyfile=" + keyFile(GcsSites.KEY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fs.gs.auth.type=USER_CREDENTIALS", ACCOUNT + "enable=false"})
  void aUsersRefreshTokenWorks(String choice) {
    assertListsAs(
        USER,
        choice,
        "fs.gs.auth.client.id=client",
        "fs.gs.auth.client.secret=client-secret",
        "fs.gs.auth.refresh.token=1//refresh-token");
  }

  @ParameterizedTest
  @ValueSource(strings = {".config/gcloud", "AppData/Roaming/gcloud"})
  void theDefaultIsTheNamedFileThenGcloudsThenTheMachine(String gcloud) throws IOException {
    environment.put("APPDATA", scratch + "/AppData/Roaming");
    assertThat(list().exits(2).err()).contains("no credentials", "GOOGLE_APPLICATION_CREDENTIALS");
    assertThat(cloud.requests().count()).isZero();

    environment.put("NO_GCE_CHECK", "false");
    assertListsAs(GcsAccounts.MACHINE);

    Files.writeString(
        Files.createDirectories(scratch.resolve(gcloud))
            .resolve("application_default_credentials.json"),
        """
        {"type": "authorized_user", "client_id": "client", "client_secret": "client-secret",
         "refresh_token": "1//refresh-token"}
        """);
    list("fs.gs.auth.type=APPLICATION_DEFAULT").exits(0);
    assertThat(accounts.callers()).containsOnly(GcsAccounts.MACHINE, USER);

    environment.put("GOOGLE_APPLICATION_CREDENTIALS", keyFile(GcsSites.KEY));
    list().exits(0);
    assertThat(accounts.callers()).contains(GcsSites.KEY.email());
  }

  @Test
  void tokensAndDataGoThroughTheProxyButTheMetadataServerIsAskedDirectly() throws IOException {
    try (HttpProxy proxy = HttpProxy.start("me", "pass:word")) {
      String address = "fs.gs.proxy.address=" + proxy.endpoint().getAuthority();
      String user = "fs.gs.proxy.username=me";
      String password = "fs.gs.proxy.password=pass:word";

      list(address, user, password, ACCOUNT + "json.keyfile=" + keyFile(GcsSites.KEY)).exits(0);
      assertThat(proxy.requestCount()).isEqualTo(cloud.requests().count());

      list(address, user, password, "fs.gs.auth.type=COMPUTE_ENGINE").exits(0);
      assertThat(proxy.requestCount()).isEqualTo(cloud.requests().count() - 1);
    }
  }

  @Test
  void anotherAccountIsImpersonatedOnlyWithTheRight() {
    String[] settings = {
      "fs.gs.auth.type=COMPUTE_ENGINE", "fs.gs.auth.impersonation.service.account=" + USER
    };
    assertThat(list(settings).exits(2).err()).contains(USER, "serviceAccountTokenCreator");

    accounts.allowImpersonation(GcsAccounts.MACHINE, USER);
    assertListsAs(USER, settings);
  }

  @Test
  void gcloudsFileForAnImpersonatedAccountWorks() throws IOException {
    accounts.allowImpersonation(GcsSites.KEY.email(), USER);
    String file =
        """
        {"type": "impersonated_service_account", "delegates": [], "source_credentials": %s,
         "service_account_impersonation_url":
           "%s/v1/projects/-/serviceAccounts/%s:generateAccessToken"}
        """
            .formatted(GcsSites.KEY.json(cloud.endpoint()), cloud.endpoint(), USER);
    environment.put(
        "GOOGLE_APPLICATION_CREDENTIALS",
        Files.writeString(scratch.resolve("adc.json"), file).toString());

    assertListsAs(USER);
  }

  @Test
  void aPublicBucketNeedsNoToken() throws IOException {
    String anonymous = "fs.gs.auth.type=UNAUTHENTICATED";
    assertThat(list(anonymous).exits(2).err()).contains("access denied", "Anonymous caller");

    accounts.allowPublicReads();
    assertCounts(cp("-D" + anonymous, data.uri(""), local().uri("")), 1, 0, 0);
    list(ACCOUNT + "enable=false", "fs.gs.auth.null.enable=true").exits(0);
    assertThat(accounts.issuedTokens()).isEmpty();
  }

  @Test
  void aWrongSignatureIsRefusedOnceAndByName() throws IOException {
    GcsServiceKey wrong = new GcsServiceKey(GcsSites.KEY.email(), "wrong", STRANGER.pair());
    String file = keyFile(wrong);

    assertThat(list(ACCOUNT + "json.keyfile=" + file).exits(2).err())
        .contains(file, "Invalid JWT Signature");
    assertThat(cloud.requests().count()).isOne();
  }

  @Test
  void aBrokenKeyIsNamedAndNeverShown() throws IOException {
    String json = GcsSites.KEY.json(cloud.endpoint());
    List<String> lines = GcsSites.KEY.pem().lines().toList();
    Path cut = Files.writeString(scratch.resolve("cut"), json.substring(0, json.length() / 2));
    Path holed = Files.writeString(scratch.resolve("holed"), json.replace(lines.get(9), ""));
    Path nameless = Files.writeString(scratch.resolve("odd"), json.replace("client_email", "x"));
    Map<String, String> causes =
        Map.of(
            ACCOUNT + "json.keyfile=" + cut,
            "is not a JSON key",
            ACCOUNT + "json.keyfile=" + holed,
            "no whole private key",
            ACCOUNT + "json.keyfile=" + nameless,
            "client_email",
            ACCOUNT + "json.keyfile=" + scratch + "/missing",
            "no such file",
            ACCOUNT + "json.keyfile=" + json,
            "is the key itself",
            ACCOUNT + "keyfile=" + holed,
            holed + ": is not a P12 key",
            ACCOUNT + "private.key=" + lines.get(3),
            "no whole private key",
            "fs.gs.auth.type=ACCESS_TOKEN_PROVIDER",
            "provider class",
            "fs.gs.auth.type=USER_CREDENTIALS",
            "fs.gs.auth.client.id",
            "fs.gs.auth.type=KEY",
            "COMPUTE_ENGINE");

    causes.forEach(
        (setting, cause) ->
            assertThat(list(setting, ACCOUNT + "email=a@b").exits(2).err())
                .contains(cause)
                .doesNotContain(lines.get(3)));
    assertThat(cloud.requests().count()).isZero();
  }

  @Test
  void aKeyInAMistypedCommandIsNotEchoed() {
    String key = GcsSites.KEY.pem().lines().toList().get(3);

    Run run = barge().run("ls", "--conf=" + ACCOUNT + "private.key=" + key, data.uri(""));

    assertThat(run.exits(2).err()).contains("--conf").doesNotContain(key);
  }

  @Test
  void tokensThatEndMidUploadAreRenewedOnceForAllThreads() throws IOException {
    adopt(data);
    Site source = local().with("", serialNames("f", 40));
    source.put("large", LARGE);
    cloud.faults().on(UPLOAD_PART).times(1).inject(Fault.before(r -> accounts.expireTokens()));
    FaultRule outage =
        cloud.faults().on(ASSUME_ROLE).after(1).times(1).inject(Fault.internalError());

    assertCounts(cp(source.uri(""), data.uri("t")), 41, 0, 0);

    assertThat(data.tree("t/")).isEqualTo(source.tree(""));
    assertThat(outage.hits()).isOne();
    assertThat(accounts.issuedTokens()).hasSize(2);
  }

  @Test
  void aTokenIsRenewedBeforeTheServerRefusesIt() throws IOException {
    adopt(data);
    accounts.tokenLifetime(Duration.ofSeconds(4));
    cloud.faults().on(PUT_OBJECT).times(1).inject(Fault.before(request -> Thread.sleep(2100)));

    assertCounts(
        cp("-Dbarge.concurrency.max=1", local().with("a", "b").uri(""), data.uri("t")), 2, 0, 0);

    assertThat(cloud.requests().of(PUT_OBJECT).stream().map(put -> put.header("authorization")))
        .doesNotHaveDuplicates();
  }

  @Test
  void aKeyThatIsRevokedMidUploadFailsByNameAndTheNextRunResumes() throws IOException {
    adopt(data);
    Site source = local();
    source.put("large", LARGE);
    Fault revoke =
        Fault.before(
            request -> {
              accounts.remove(GcsSites.KEY);
              accounts.expireTokens();
            });
    cloud.faults().on(UPLOAD_PART).after(2).times(1).inject(revoke);

    assertThat(cp("-Dbarge.concurrency.max=1", source.uri(""), data.uri("t")).exits(1).err())
        .contains("gave no access token", "expired", "kept for the next run");

    accounts.add(GcsSites.KEY);
    cloud.pageSize(1);
    assertThat(cp(source.uri(""), data.uri("t")).exits(0).count("bytesResumed"))
        .isEqualTo(16 << 20);
    assertSameBytes(data.bytes("t/large"), LARGE);
  }

  @Test
  void tokensThatNeverWorkEndInADenial() {
    cloud.faults().on(LIST_OBJECTS).inject(Fault.error(401, "AuthenticationRequired"));

    assertThat(list("fs.gs.auth.type=COMPUTE_ENGINE").exits(2).err())
        .contains("refuses the access tokens");
    assertThat(accounts.issuedTokens()).hasSize(3);
  }

  @Test
  void oneBucketNameOnTwoEndpointsIsTwoBucketsWithTheirOwnKeys() throws IOException {
    adopt(data);
    GcsDialect far = new GcsDialect();
    far.accounts().add(STRANGER);
    try (FakeS3 other = FakeS3.start(far)) {
      other.createBucket("data");
      other.put("data", "stale", "x");
      List<String> words = new ArrayList<>(List.of(data.uri(""), data.uri("")));
      Map<String, String> target = GcsSites.endpoints(other);
      target.put(ACCOUNT + "json.keyfile", keyFile(STRANGER));
      target.forEach((key, value) -> words.add("--dst-conf=" + key + "=" + value));

      assertCounts(mirror(words.toArray(String[]::new)), 1, 0, 0);

      assertThat(other.keys("data")).containsExactly("f");
      assertThat(other.requests().count(COPY_OBJECT)).isZero();
      assertThat(far.accounts().callers()).containsExactly(STRANGER.email());
      assertThat(accounts.callers()).containsExactly(GcsSites.KEY.email());
    }
  }

  @Test
  void anEditedKeyFileIsExplained() throws IOException {
    String json = GcsSites.KEY.json(cloud.endpoint());
    for (Map.Entry<String, String> cause :
        Map.of(
                " \n",
                "it is empty",
                json.replace("\"project\",", "\"project\",,"),
                "syntax is wrong at line 3",
                json.replace("\"project\"", "null"),
                "a field that is null")
            .entrySet()) {
      Files.writeString(scratch.resolve("key.json"), cause.getKey());
      assertThat(list(ACCOUNT + "json.keyfile=~/key.json").exits(2).err())
          .contains(cause.getValue());
    }
  }
}
