package dev.barge.acceptance.stores.gcs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.testkit.TlsFront;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The packaged command, over TLS. It lacks the libraries that Google's client brings to tests. */
@Tag("slow")
class GcsPackagedTest extends GcsFixture {
  private static final String CA_BUNDLE = "CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE";

  @Test
  void aKeyWritesAndAFederatedWorkloadReadsButOnlyWithATrustedServer() throws Exception {
    Site source = local().with("small");
    source.put("large", LARGE);
    Site back = local();
    accounts.addWorkload("workload", "another-clouds-token");
    try (TlsFront tls = TlsFront.start(scratch.resolve("tls"), cloud.port())) {
      String root = "-Dfs.gs.storage.root.url=" + tls.endpoint();
      Path key = Files.writeString(scratch.resolve("key.json"), GcsSites.KEY.json(tls.endpoint()));
      Barge barge = barge().with("GOOGLE_APPLICATION_CREDENTIALS", key.toString());

      assertThat(barge.run("ls", root, data.uri("")).exits(2).err())
          .contains("is not trusted", CA_BUNDLE);
      assertThat(cloud.requests().count()).isZero();

      barge.with(CA_BUNDLE, tls.pemFile().toString());
      barge.launch("cp", root, source.uri(""), data.uri("")).exits(0);
      barge
          .launch(
              "cp",
              root,
              "-Dfs.gs.auth.type=WORKLOAD_IDENTITY_FEDERATION_CREDENTIAL_CONFIG_FILE",
              "-Dfs.gs.auth.workload.identity.federation.credential.config.file="
                  + federation(tls.endpoint()),
              data.uri(""),
              back.uri(""))
          .exits(0);
    }

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(accounts.callers()).containsOnly(GcsSites.KEY.email(), "workload");
  }

  private Path federation(URI endpoint) throws IOException {
    Path token = Files.writeString(scratch.resolve("subject"), "another-clouds-token");
    return Files.writeString(
        scratch.resolve("federation.json"),
        """
        {"type": "external_account", "token_url": "%s/token", "credential_source": {"file": "%s"},
         "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
         "audience": "projects/1/locations/global/workloadIdentityPools/p/providers/q"}
        """
            .formatted(endpoint, token));
  }
}
