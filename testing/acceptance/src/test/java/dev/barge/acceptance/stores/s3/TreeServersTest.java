package dev.barge.acceptance.stores.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * MinIO and SeaweedFS keep objects in a tree of files, and accept keys that it has no place for.
 */
@Tag("slow")
class TreeServersTest extends SiteFixture {
  private Site bucketIn(String server) throws IOException {
    return adopt(
        new ServerSite(
            server.equals("minio") ? Servers.minio() : Servers.seaweed(),
            "site-" + UUID.randomUUID()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"minio", "seaweed"})
  void aKeyWithOthersBelowItFailsByName(String server) throws IOException {
    Site target = bucketIn(server);

    Run run = cp(bucket().with("a", "a/b").uri(""), target.uri("t"));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("needs this name for a directory");
    assertThat(target.leaves("t/")).containsExactly("a/b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"minio", "seaweed"})
  void aLeadingSlashIsNeverDropped(String server) throws IOException {
    Site target = bucketIn(server).with("f");

    mv(target.uri("/f"), target.uri("f"));
    Run run = cp(bucket().with("/g").uri(""), target.uri(""));

    assertThat(target.tree("")).isEqualTo(Map.of("f", "f"));
    assertCounts(run, 0, 0, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"minio", "seaweed"})
  void anObjectAboveTheTargetIsNeverTakenForADirectory(String server) throws IOException {
    Site target = bucketIn(server).with("d/f");
    Site source = local().with("g");

    for (String below : List.of("d/f/", "d/f/g", "d/f/e/e/")) {
      Run run = mv(source.uri("g"), target.uri(below));

      assertThat(target.tree("")).isEqualTo(Map.of("d/f", "d/f"));
      assertThat(run.exits(2).err()).contains(target.uri("d/f") + ": ");
    }
    mv(target.uri("d/f/"), source.uri("")).exits(2);
    cp(local().with("f/").uri(""), target.uri("d")).exits(1);

    assertThat(target.tree("")).isEqualTo(Map.of("d/f", "d/f"));
  }
}
