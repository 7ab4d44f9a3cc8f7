package dev.barge.acceptance.stores.azure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.AzureProxy.Reply;
import dev.barge.acceptance.support.AzureTokenMock;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.AzuriteServer;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Keys and SAS tokens are checked by Azurite; OAuth tokens come from a mock and are checked by it.
 */
@Tag("slow")
class AzureCredentialsTest extends AzureFixture {
  private static final String PROVIDERS = "org.apache.hadoop.fs.azurebfs.oauth2.";

  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, String> settings = new HashMap<>();
  private AzureTokenMock entra;

  @AfterEach
  void stopEntra() {
    if (entra != null) {
      entra.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wasb", "abfs", "variable", "connection string"})
  void aSasTokenCopiesAndDeletes(String form) throws IOException {
    String sas = azure.sas("racwdl", Duration.ofHours(1));
    String blobHost = AzureSite.HOST.replace(".dfs.", ".blob.");
    switch (form) {
      case "wasb" -> settings.put("sas." + azure.container + "." + blobHost, "?" + sas);
      case "abfs" -> settings.putAll(Map.of("account.auth.type", "SAS", "sas.fixed.token", sas));
      case "variable" -> environment.put("AZURE_STORAGE_SAS_TOKEN", sas + "\r\n");
      default ->
          environment.put(
              "AZURE_STORAGE_CONNECTION_STRING",
              "BlobEndpoint=%s/%s;SharedAccessSignature=%s"
                  .formatted(proxy.endpoint(), AzuriteServer.ACCOUNT, sas));
    }
    azure.with("t/stale 1", "t/stale 2");

    assertDeleted(run("mirror", local().with("f")).exits(0), 2);

    assertThat(azure.names()).containsExactly("t/f");
    // The probe and the lock. The files go in one batch.
    assertThat(proxy.takeOperations()).filteredOn("DELETE"::equals).hasSize(2);
  }

  @Test
  void anEncryptedKeyGoesThroughItsScript() throws IOException {
    Path script = Files.writeString(scratch.resolve("decrypt.sh"), "echo \"${1#sealed-}\"\n");
    settings.put("account.key", "sealed-" + AzureSite.azurite().key());
    settings.put("account.keyprovider", "org.apache.hadoop.fs.azure.ShellDecryptionKeyProvider");
    settings.put("shellkeyprovider.script", "/bin/sh " + script);
    assertCounts(run("cp", local().with("f")), 1, 0, 0);

    Files.writeString(script, "exit 3\n");
    assertThat(run("cp", local()).exits(2).err()).contains("did not decrypt", "exit code 3");
  }

  @Test
  void eachRefusalNamesItsCause() throws IOException {
    Site source = local().with("f");
    assertThat(run("cp", source).exits(2).err()).contains("no credentials are set");

    // Azurite has one code for every bad signature, where Azure tells them from missing rights.
    proxy.add(
        (call, next) -> {
          Reply reply = next.answer(call);
          if (reply.status == 403) {
            reply.headers.put("x-ms-error-code", "AuthenticationFailed");
          }
          return reply;
        });
    environment.put("AZURE_STORAGE_SAS_TOKEN", azure.sas("rwl", Duration.ofMinutes(-1)));
    assertThat(run("cp", source).exits(2).err()).contains("the SAS token has expired");
    environment.put("AZURE_STORAGE_KEY", Base64.getEncoder().encodeToString(new byte[64]));
    assertThat(run("cp", source).exits(2).err()).contains("the credentials were refused");

    proxy.add(
        (call, next) -> {
          Reply reply = next.answer(call);
          reply.headers.put("date", "Mon, 01 Jan 2001 00:00:00 GMT");
          return reply;
        });
    assertThat(run("cp", source).exits(2).err()).contains("clock differs");
  }

  @ParameterizedTest
  @ValueSource(strings = {"secret", "secret in variables", "managed", "workload"})
  void aTokenThatLapsesMidJobIsReplacedOnce(String form) throws IOException {
    startEntra();
    Path file = scratch.resolve("federated");
    Files.writeString(file, "\ufeff" + entra.assertion + "\r\n");
    switch (form) {
      case "secret" -> useSecret(entra.secret);
      case "managed" -> {
        settings.put("account.oauth.provider.type", PROVIDERS + "MsiTokenProvider");
        settings.put("account.oauth2.msi.endpoint", entra.url("/metadata/identity/oauth2/token"));
      }
      case "workload" -> environment.put("AZURE_FEDERATED_TOKEN_FILE", file.toString());
      default -> environment.put("AZURE_CLIENT_SECRET", entra.secret);
    }
    proxy.on(
        "PUT",
        1,
        (call, next) -> {
          entra.assertion = UUID.randomUUID().toString();
          Files.writeString(file, entra.assertion);
          entra.expireAll();
          return next.answer(call);
        });

    assertCounts(run("cp", local().with("", serialNames("f", 12))), 12, 0, 0);

    assertThat(entra.issued).hasSize(2);
    // MSAL4J has no way but to the endpoint, so a discovery or a probe would be counted too.
    assertThat(entra.asked).hasValue(2);
  }

  @Test
  void aTokenNearItsEndIsReplacedUnasked() throws IOException {
    startEntra();
    useSecret(entra.secret);
    entra.lifeSeconds = 0;

    assertCounts(run("cp", local().with("f")), 1, 0, 0);

    assertThat(entra.issued).hasSameSizeAs(proxy.takeOperations());
  }

  @Test
  void aCachedTokenEndsWhenItSaysAndNotAfterItsFullLife() throws IOException {
    startEntra();
    settings.put("account.oauth.provider.type", PROVIDERS + "MsiTokenProvider");
    settings.put("account.oauth2.msi.endpoint", entra.url("/metadata/identity/oauth2/token"));
    entra.ageSeconds = entra.lifeSeconds;

    assertCounts(run("cp", local().with("f")), 1, 0, 0);

    assertThat(entra.issued).hasSameSizeAs(proxy.takeOperations());
  }

  @Test
  void aWrongSecretIsRefusedInEntrasWordsAfterOneTry() throws IOException {
    startEntra();
    useSecret("wrong-secret");

    assertThat(run("cp", local().with("f")).exits(2).err())
        .contains("AADSTS7000215")
        .doesNotContain("wrong-secret");
    assertThat(entra.asked).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"key", "sas", "oauth"})
  void noSecretIsShownOrStoredThoughTheServerQuotesIt(String form) throws IOException {
    List<String> secrets = new ArrayList<>();
    switch (form) {
      case "key" -> {
        secrets.add(AzureSite.azurite().key());
        environment.put("AZURE_STORAGE_KEY", secrets.get(0));
      }
      case "sas" -> {
        String sas = azure.sas("rwl", Duration.ofHours(1));
        secrets.add(sas.replaceFirst(".*sig=([^&]*).*", "$1"));
        secrets.add(URLDecoder.decode(secrets.get(0), UTF_8));
        environment.put("AZURE_STORAGE_SAS_TOKEN", sas);
      }
      default -> {
        startEntra();
        secrets.add(entra.secret);
        environment.put("AZURE_CLIENT_SECRET", entra.secret);
      }
    }
    proxy.on(
        "PUT",
        9,
        (call, next) ->
            Reply.xml(
                400,
                "<Error><Message><![CDATA[Quoting %s %s]]></Message></Error>"
                    .formatted(String.join(" ", secrets), call.headers.get("authorization"))));
    Path kept = Files.createDirectory(scratch.resolve("kept"));

    Run run =
        run("cp", local().with("f"), "-v", "--state-dir=" + kept, "--report=" + kept + "/r.csv");

    StringBuilder all = new StringBuilder(run.exits(1).out() + run.err());
    try (Stream<Path> files = Files.walk(kept)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, ISO_8859_1));
      }
    }
    secrets.addAll(entra == null ? List.of() : entra.issued);
    assertThat(all).contains("Quoting").doesNotContain(secrets);
  }

  private void startEntra() {
    entra = new AzureTokenMock(azure);
    proxy.add(entra);
    environment.put("AZURE_AUTHORITY_HOST", entra.url("/"));
    environment.put("AZURE_TENANT_ID", "tenant");
    environment.put("AZURE_CLIENT_ID", AzureTokenMock.CLIENT);
  }

  private void useSecret(String secret) {
    settings.put("account.auth.type", "OAuth");
    settings.put("account.oauth.provider.type", PROVIDERS + "ClientCredsTokenProvider");
    settings.put("account.oauth2.client.endpoint", entra.url("/tenant/oauth2/token"));
    settings.put("account.oauth2.client.id", AzureTokenMock.CLIENT);
    settings.put("account.oauth2.client.secret." + AzureSite.HOST, secret);
  }

  /** Runs with the proxy's address and this test's credentials alone. */
  private Run run(String command, Site source, String... options) {
    List<String> words =
        new ArrayList<>(List.of(command, "--json", "-Dfs.azure.endpoint=" + proxy.endpoint()));
    settings.forEach((name, value) -> words.add("-Dfs.azure." + name + "=" + value));
    words.addAll(List.of(options));
    words.addAll(List.of(source.uri(""), azure.uri("t")));
    return barge().with(environment).run(words.toArray(String[]::new));
  }
}
