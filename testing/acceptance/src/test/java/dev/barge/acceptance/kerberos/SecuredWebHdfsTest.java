package dev.barge.acceptance.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.store.Site;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SWebHDFS on a real secured cluster, with SPNEGO and with delegation tokens. */
@Tag("slow")
class SecuredWebHdfsTest extends SiteFixture {
  private static final String KERBEROS = "-Dhadoop.security.authentication=kerberos";

  @TempDir static Path dir;
  private static Process servers;
  private static BufferedReader answers;
  private static String home;
  private static String siteFiles;

  @BeforeAll
  static void startServers() throws IOException {
    LoopbackCertificate certificate = LoopbackCertificate.create(dir.resolve("keys"));
    String password = LoopbackCertificate.STORE_PASSWORD;
    Path resources =
        settingsFile(
            "resources",
            "ssl-server.xml",
            Map.of(
                "ssl.server.keystore.location", dir.resolve("keys/keys.p12").toString(),
                "ssl.server.keystore.password", password,
                "ssl.server.keystore.keypassword", password));
    siteFiles =
        settingsFile(
                "site",
                "ssl-client.xml",
                Map.of(
                    "ssl.client.truststore.location",
                    certificate.trustStore().toString(),
                    "ssl.client.truststore.password",
                    password))
            .toString();
    servers =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                resources + File.pathSeparator + System.getProperty("java.class.path"),
                SecuredWebServers.class.getName(),
                dir.toString())
            .redirectError(new File("target/secured-web.log"))
            .start();
    answers = servers.inputReader(UTF_8);
    home = "swebhdfs://localhost:" + answer() + SecuredWebServers.HOME;
  }

  private static Path settingsFile(String directory, String name, Map<String, String> settings)
      throws IOException {
    Path place = Files.createDirectories(dir.resolve(directory));
    HadoopConfDir.write(place, settings);
    Files.move(place.resolve("core-site.xml"), place.resolve(name));
    return place;
  }

  @AfterAll
  static void stopServers() throws InterruptedException {
    servers.destroyForcibly().waitFor();
  }

  private static String ask(String request) throws IOException {
    servers.getOutputStream().write((request + "\n").getBytes(UTF_8));
    servers.getOutputStream().flush();
    return answer();
  }

  private static String answer() throws IOException {
    String line = answers.readLine();
    assertThat(line).as("the servers' answer; see target/secured-web.log").isNotNull();
    return line;
  }

  private Barge trusting() {
    return barge()
        .with("HADOOP_CONF_DIR", siteFiles)
        .with("BARGE_OPTS", "-Djava.security.krb5.conf=" + dir.resolve("krb5.conf"))
        .with("KRB5CCNAME", dir.resolve("no-tickets").toString());
  }

  @Test
  void aTicketGetsOneTokenWhichIsReplacedWhenItIsRefusedAndCancelledAtTheEnd() throws IOException {
    Site source = local();
    byte[] bytes = Site.noise(200_000);
    for (String name : serialNames("f", 10)) {
      source.put(name, bytes);
    }
    int before = Integer.parseInt(ask("tokens"));

    Barge.Started job =
        trusting()
            .with("KRB5CCNAME", dir.resolve("tickets").toString())
            .start(
                command(
                    "cp",
                    KERBEROS,
                    "--bandwidth=1MiB",
                    "-Dbarge.concurrency.max=1",
                    source.uri(""),
                    home + "/k"));
    String revoked = ask("revoke-after " + SecuredWebServers.HOME + "/k/f0001");

    assertCounts(job.await(), 10, 0, 0);
    assertThat(revoked).isEqualTo(Integer.toString(before + 1));
    assertThat(ask("tokens")).isEqualTo("0");
    assertThat(ask("describe " + SecuredWebServers.HOME + "/k/f0009"))
        .isEqualTo("alice " + Site.describe(bytes));
  }

  @Test
  void aTokenIsTakenFromASettingOrATokenFile() throws IOException {
    Site source = local().with("a b+c");
    Site back = local();
    String token = "-Dfs.webhdfs.delegation.token=" + ask("token");

    trusting().run("cp", token, source.uri(""), home + "/t").exits(0);
    trusting()
        .with("HADOOP_TOKEN_FILE_LOCATION", dir.resolve("tokens").toString())
        .launch("cp", KERBEROS, home + "/t", back.uri(""))
        .exits(0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(trusting().launch("ls", KERBEROS, token, home + "/t").exits(0).out())
        .contains("a b+c");
  }

  @Test
  void aWorkerWithNoTicketActsOnTokensUntilTheClientCancelsThem() throws IOException {
    String site = "HADOOP_CONF_DIR=" + siteFiles;
    String kerberos = KERBEROS.substring(2);
    String file = home + "/delegated";
    try (DelegatedWorker client =
            new DelegatedWorker(
                dir.resolve("krb5.conf"), site, kerberos, "KRB5CCNAME=" + dir.resolve("tickets"));
        DelegatedWorker worker =
            new DelegatedWorker(
                dir.resolve("absent"), site, kerberos, "KRB5CCNAME=" + dir.resolve("no-tickets"))) {
      String first = client.ask("delegate", file);
      assertThat(first).as("a third of the server's day").containsPattern("\tPT8H");
      worker.ask("accept", first);
      assertThat(worker.ask("write", file, "text")).isEqualTo("done");

      client.ask("close", file);
      assertThat(worker.ask("read", file)).contains("token was refused");

      worker.ask("accept", client.ask("delegate", file));
      assertThat(worker.ask("read", file)).isEqualTo("text");
      client.ask("close", file);
    }
  }

  @Test
  void refusalsNameTheirCureAndNoToken() throws IOException {
    String token = ask("token");
    ask("revoke-after /");

    assertThat(
            trusting()
                .run("ls", "-v", "-Dfs.webhdfs.delegation.token=" + token, home)
                .exits(2)
                .err())
        .contains("token was refused")
        .doesNotContain(token);
    assertThat(trusting().run("ls", home).exits(2).err()).contains("kinit");
    assertThat(trusting().launch("ls", KERBEROS, home).exits(2).err()).contains("kinit");
    assertThat(ls(home).exits(2).err())
        .contains("is not trusted", "ssl.client.truststore.location");
  }
}
