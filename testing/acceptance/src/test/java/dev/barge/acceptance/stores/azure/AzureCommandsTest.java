package dev.barge.acceptance.stores.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.AccessTier;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On Azurite, with nothing in between. */
@Tag("slow")
class AzureCommandsTest extends CommandContract {
  private AzureSite azure;

  @Override
  protected boolean copiesOntoItself() {
    return false;
  }

  @Override
  protected Site newSite() {
    azure = AzureSite.create();
    return azure;
  }

  @Test
  void everyKindOfDirectoryMarkerIsOneDirectory() throws IOException {
    azure.with("t/", "t/d/", "t/d/f", "t/d-1", "t/hollow/");
    azure.put("t/old", new byte[0], Map.of("asv_isfolder", "true"));
    azure.put("t/full", "data".getBytes(UTF_8), AzureSite.DIRECTORY);
    Site target = local();

    assertCounts(cp(site.uri("t"), target.uri("")), 3, 0, 0);
    assertCounts(cp("--into", site.uri("t/hollow"), target.uri("in")), 0, 0, 0);

    assertThat(target.leaves(""))
        .containsExactly("d-1", "d/f", "full", "hollow/", "in/hollow/", "old/");
    assertThat(ls(site.uri("t/")).exits(0).out().lines().filter(line -> line.endsWith("d/")))
        .hasSize(2);
  }

  @Test
  void aNameThatAzureWouldChangeFailsAndReplacesNothing() throws IOException {
    Site source = local().with("a/b", "a\\b", "dot", "dot.", "tab\t");

    Run run = cp(source.uri(""), site.uri("t"));

    assertCounts(run, 2, 0, 3);
    assertThat(run.err()).contains("backslash", "ends in a dot", "control character");
    assertThat(site.tree("t/")).isEqualTo(Map.of("a/b", "a/b", "dot", "dot"));
    assertThat(mirror(source.uri("a"), site.uri("t\\a")).exits(2).err()).contains("backslash");
  }

  @Test
  void metadataIsKeptOrFailsByNameOrIsEscapedOnRequest() throws IOException {
    FakeSite amazon = bucket();
    Map<String, String> plain = Map.of("a1", "x  y", "a_1", "z", "aa", "");
    Map<String, String> odd = Map.of("s3cmd-attrs", "uid:0/mode:1", "1st", "a+b%");
    fake().put(amazon.bucket, "plain", new byte[1], s3Headers(plain));
    fake().put(amazon.bucket, "odd", new byte[1], s3Headers(odd));

    Run refused = cp(amazon.uri(""), site.uri("t"));
    assertCounts(refused, 1, 0, 1);
    assertThat(refused.err()).contains("\"s3cmd-attrs\"", "fs.azure.metadata.escape=true");
    BlobProperties kept = azure.blob("t/plain").getProperties();
    assertThat(kept.getMetadata()).containsAllEntriesOf(plain);
    assertThat(kept.getContentType()).isEqualTo("text/csv");

    assertCounts(cp("-Dfs.azure.metadata.escape=true", amazon.uri(""), site.uri("t")), 1, 1, 0);
    FakeSite back = bucket();
    assertCounts(cp(site.uri("t"), back.uri("")), 2, 0, 0);
    assertThat(fake().headers(back.bucket, "plain")).containsAllEntriesOf(s3Headers(plain));
    assertThat(fake().headers(back.bucket, "odd"))
        .containsAllEntriesOf(s3Headers(odd))
        .allSatisfy((name, value) -> assertThat(name).doesNotContain("barge"));
  }

  private static Map<String, String> s3Headers(Map<String, String> metadata) {
    Map<String, String> headers = new HashMap<>(Map.of("content-type", "text/csv"));
    metadata.forEach((name, value) -> headers.put("x-amz-meta-" + name, value));
    return headers;
  }

  @Test
  void anArchivedBlobIsSkippedAsATargetAndFailsAsASource() throws IOException {
    Site source = local().with("cold", "warm");
    source.put("large", AzureFixture.BLOCKS);
    assertCounts(cp("--storage-class=archive", source.uri(""), site.uri("t")), 3, 0, 0);
    assertThat(azure.blobs("t/"))
        .extracting(blob -> blob.getProperties().getAccessTier())
        .containsOnly(AccessTier.ARCHIVE);

    assertCounts(cp("--state-dir", scratch + "/new", source.uri(""), site.uri("t")), 0, 3, 0);

    azure.blob("t/warm").setAccessTier(AccessTier.HOT);
    Site target = local().with("cold");
    target.put("cold", "earlier");
    Run run = mirror(site.uri("t"), target.uri(""));
    assertCounts(run, 1, 0, 2);
    assertThat(run.err()).contains("the blob is archived", "Rehydrate");
    assertThat(target.tree("")).isEqualTo(Map.of("cold", "earlier", "warm", "warm"));
  }

  @Test
  void aBlobWithSnapshotsOrOfAnotherTypeIsNeverLostInSilence() throws IOException {
    site.with("t/snapped", "t/stale", "t/stale2");
    azure.blob("t/snapped").createSnapshot();
    AppendBlobClient log = azure.client.getBlobClient("u/log").getAppendBlobClient();
    log.create();
    log.appendBlock(new ByteArrayInputStream("line".getBytes(UTF_8)), 4);
    Site here = local();

    assertCounts(cp(site.uri("u"), here.uri("")), 1, 0, 0);
    Run run = mirror(here.uri(""), site.uri("t")).exits(1);

    assertThat(run.err()).contains("has snapshots");
    assertThat(site.tree("t/")).isEqualTo(Map.of("log", "line", "snapped", "t/snapped"));
  }

  @Test
  void aMissingContainerIsRefused() throws IOException {
    azure.client.delete();

    assertThat(cp(local().with("f").uri(""), site.uri("t")).exits(2).err())
        .contains("no such container");
  }
}
