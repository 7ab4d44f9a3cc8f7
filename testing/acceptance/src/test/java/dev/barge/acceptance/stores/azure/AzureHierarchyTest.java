package dev.barge.acceptance.stores.azure;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.BlobHttpHeaders;
import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.AzureHierarchy;
import dev.barge.acceptance.support.AzureProxy;
import dev.barge.acceptance.support.AzureProxy.Reply;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.store.Algorithm;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On Azurite, behind a mock of a hierarchical namespace. */
@Tag("slow")
class AzureHierarchyTest extends CommandContract {
  private AzureProxy proxy;
  private AzureHierarchy hierarchy;

  @Override
  protected boolean copiesOntoItself() {
    return false;
  }

  @Override
  protected Site newSite() {
    AzureSite flat = AzureSite.create();
    hierarchy = new AzureHierarchy(flat);
    proxy = new AzureProxy();
    proxy.add(hierarchy);
    return flat.via(proxy.endpoint());
  }

  @AfterEach
  void stopProxy() {
    if (proxy != null) {
      proxy.close();
    }
  }

  @Test
  void aRerunListsOnceThoughSiblingsComeAfterALargeDirectory() throws IOException {
    Site source = local().with("", serialNames("a/f", 30)).with("a-b/c", "a-b-c", "a.csv", "a0");
    assertCounts(mirror(source.uri(""), site.uri("t")), 34, 0, 0);
    site.with("t/a-stale/deep/f", "t/a/stale", "t/a.hollow/");
    hierarchy.pageKeys = 10;

    Run run = mirror(source.uri(""), site.uri("t"));
    assertCounts(run, 0, 34, 0);
    assertDeleted(run, 2);
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));

    proxy.takeOperations();
    assertCounts(cp(source.uri(""), site.uri("t")), 0, 34, 0);
    // A look at the target and at its marker, four pages, a look for siblings and two detours.
    assertThat(proxy.takeOperations()).hasSizeLessThanOrEqualTo(9);
  }

  @Test
  void filesAndDirectoriesTradePlacesOnlyInAMirror() throws IOException {
    Site source = local().with("wasDirectory", "wasFile/f", "wasEmpty/f", "wasEmptyToo/");
    site.with("t/wasDirectory/deep/f", "t/wasFile");
    site.put("t/wasEmpty", "");
    site.put("t/wasEmptyToo", "");
    Map<String, String> before = site.tree("t/");

    assertCounts(cp(source.uri(""), site.uri("t")), 0, 0, 6);
    assertThat(site.tree("t/")).isEqualTo(before);

    assertCounts(mirror(source.uri(""), site.uri("t")), 3, 0, 0);
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
  }

  @Test
  void aBucketsKeyThatIsAlsoADirectoryIsAMarkerOrFails() throws IOException {
    Site amazon = bucket().with("empty/f", "full", "full/f");
    amazon.put("empty", "");

    Run run = cp(amazon.uri(""), site.uri("t"));

    assertCounts(run, 2, 0, 1);
    assertThat(run.err()).contains("needs this name for a directory");
    assertThat(site.leaves("t/")).containsExactly("empty/f", "full/f");
  }

  @Test
  void aFilterSparesItsDirectoriesAndADryRunForetellsTheRest() throws IOException {
    Site source = local().with("f");
    site.with("t/gone/deep/f", "t/spared/f.tmp");

    Run foretold = mirror("--dry-run", "--exclude=*.tmp", source.uri(""), site.uri("t"));
    Run run = mirror("--exclude=*.tmp", source.uri(""), site.uri("t"));

    assertThat(site.names()).containsExactly("t/", "t/f", "t/spared/", "t/spared/f.tmp");
    assertDeleted(run.exits(0), 1);
    assertThat(foretold.err().lines().filter(line -> line.startsWith("rmdir ")))
        .containsExactly("rmdir " + site.uri("t/gone/deep/"), "rmdir " + site.uri("t/gone/"));
  }

  @Test
  void aPathBelowAFileIsNothing() throws IOException {
    site.with("file");

    assertThat(cp(site.uri("file/below"), local().uri("")).exits(2).err())
        .contains("no such file or directory");
  }

  @Test
  void aPrivateDirectoryComesBackPrivateThoughItsFileWasFirst() throws IOException {
    LocalSite source = local();
    source.with("private/f");
    Files.setPosixFilePermissions(
        source.path("private"), PosixFilePermissions.fromString("rwx------"));
    proxy.on(
        "PUT",
        9,
        (call, next) -> {
          if (call.blob().equals("t/private")) {
            site.with("t/private/first");
          }
          return next.answer(call);
        });
    LocalSite back = local();

    cp(source.uri(""), site.uri("t")).exits(0);
    cp(site.uri("t"), back.uri("")).exits(0);

    assertThat(back.leaves("private/")).containsExactly("f", "first");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(back.path("private"))))
        .isEqualTo("rwx------");
  }

  @Test
  void aFileThatAbfsWroteIsReplacedInOneRequest() throws IOException {
    Site source = replacingAbfsFile("large");
    source.put("large", AzureFixture.BLOCKS);

    assertCounts(cp(source.uri(""), site.uri("t")), 1, 0, 0);

    assertThat(proxy.takeOperations()).doesNotContain("PUT blocklist");
    FakeS3Fixture.assertSameBytes(site.bytes("t/large"), AzureFixture.BLOCKS);
  }

  @Test
  void oneTooLargeForARequestIsStagedBesideTheOldWhichOutlivesAFailure() throws IOException {
    FakeSite source = replacingAbfsFile("huge");
    fake().putSynthetic(source.bucket, "huge", (5000L << 20) + 1, 1);
    Set<String> staged = ConcurrentHashMap.newKeySet();
    proxy.on(
        "PUT block",
        Integer.MAX_VALUE - 1,
        (call, next) -> {
          staged.add(call.blob());
          return call.blob().equals("t/huge") ? next.answer(call) : Reply.error(400, "Enough");
        });

    assertCounts(cp(source.uri(""), site.uri("t")), 0, 0, 1);

    assertThat(staged).hasSize(2).anyMatch(name -> name.matches("t/\\.barge-\\w+\\.tmp"));
    assertThat(site.tree("t/")).isEqualTo(Map.of("huge", "t/huge"));
  }

  @Test
  void aRenameThatIsDeniedOrUnansweredCostsNoBlockAndNoFile() throws IOException {
    Site source = replacingAbfsFile("a b%");
    source.put("a b%", AzureFixture.BLOCKS);
    String[] copy = {"-Dfs.azure.replace.by.rename=true", source.uri(""), site.uri("t")};
    proxy.on("PUT", 1, (call, next) -> Reply.error(403, "AuthorizationPermissionMismatch"));

    assertThat(cp(copy).exits(1).err()).contains("the right to rename");
    assertThat(site.bytes("t/a b%")).asString().isEqualTo("t/a b%");

    proxy.on(
        "PUT",
        1,
        (call, next) -> {
          next.answer(call);
          return null;
        });
    Run run = cp(copy);

    assertCounts(run, 1, 0, 0);
    assertThat(run.count("bytesSent")).isZero();
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
  }

  /** An empty source, for a target with one file. */
  private FakeSite replacingAbfsFile(String name) throws IOException {
    site.with("t/" + name);
    hierarchy.writtenByAbfs.add("t/" + name);
    return bucket();
  }

  @Test
  void aNameThatIsTooDeepFailsWithTheLimit() throws IOException {
    Site source = local().with("d/".repeat(59) + "fits", "d/".repeat(60) + "deep");

    Run run = cp(source.uri(""), site.uri("t"));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("d/deep", "at most 61 components");
  }

  /** The Data Lake API and NFS leave no blocks to see, and store any MD5 that they are given. */
  @Test
  void anMd5ThatIsOnlyAClientsClaimProvesNothing() throws IOException {
    Site source = local();
    source.put("f", "AAAA");
    site.put("t/f", "BBBB");
    byte[] stale = HexFormat.of().parseHex(Algorithm.MD5.of(source.bytes("f")).hex());
    ((AzureSite) site).blob("t/f").setHttpHeaders(new BlobHttpHeaders().setContentMd5(stale));

    assertThat(verify(source.uri(""), site.uri("t")).exits(1).count("different")).isOne();
  }
}
