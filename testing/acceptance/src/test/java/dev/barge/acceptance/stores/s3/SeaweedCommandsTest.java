package dev.barge.acceptance.stores.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.testkit.NginxServer;
import dev.barge.testkit.S3Server;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SeaweedCommandsTest extends OtherServerContract {
  @Override
  S3Server server() throws IOException {
    return Servers.seaweed();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keysThatItWouldRenameOrHideFailByName(boolean behindProxy) throws Exception {
    Site source = bucket().with("", ODD_KEYS).with("a/b");
    String location =
        "location / { proxy_pass %s; proxy_http_version 1.1; proxy_set_header Host $http_host; }";
    try (NginxServer proxy =
        new NginxServer(scratch.resolve("nginx"), location.formatted(server().endpoint()))) {
      String endpoint =
          "--dst-conf=fs.s3a.bucket.%s.endpoint=%s"
              .formatted(
                  ((BucketSite) site).bucket, behindProxy ? proxy.url("") : server().endpoint());
      for (int skipped = 0; skipped < 2; skipped++) {
        Run run = cp(endpoint, source.uri(""), site.uri("t"));

        assertCounts(run, 1 - skipped, skipped, ODD_KEYS.size());
        assertThat(run.err())
            .contains(ODD_KEYS)
            .contains("renames or hides a key with a backslash");
      }
    }
    assertThat(site.tree("")).isEqualTo(Map.of("t/a/b", "a/b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"d\\e/f", "d//e/f", "d/./e/f", "d\\e", "d//e"})
  void anotherSpellingOfAKeyIsNeverMovedOntoIt(String spelling) throws IOException {
    site.with("d/e/f");

    Run run = mv(site.uri(spelling), site.uri(spelling.endsWith("f") ? "d/e/f" : "d/"));

    assertThat(site.tree("")).isEqualTo(Map.of("d/e/f", "d/e/f"));
    assertThat(run.exit()).isNotZero();
  }

  @Test
  void aFileTakesThePlaceOfADirectoryInAMirror() throws IOException {
    Site source = local().with("a");
    site.with("t/a/deep/f");

    assertCounts(mirror(source.uri(""), site.uri("t")), 1, 0, 0);

    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
  }
}
