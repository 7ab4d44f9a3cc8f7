package dev.barge.acceptance.stores.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlockListType;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.barge.acceptance.support.AzureProxy;
import dev.barge.acceptance.support.AzureProxy.Reply;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a blob's stored checksums spare a read, and when another tool has left them stale. */
@Tag("slow")
class AzureChecksumsTest extends AzureFixture {
  @Test
  void whatBargeWroteOrTheServerSummedIsVerifiedWithNoDownload() throws IOException {
    LocalSite source = local();
    source.with("small").put("large", BLOCKS);
    cp(source.uri(""), azure.uri("t")).exits(0);
    source.with("theirs");
    azure.put("t/theirs", "theirs");
    proxy.takeOperations();

    assertThat(verify(source.uri(""), azure.uri("t")).exits(0).count("matched")).isEqualTo(3);
    FileTime time = Files.getLastModifiedTime(source.path("large"));
    source.put("large", edited(BLOCKS));
    // A source of another time than its copy has kept would be read, however the CRCs compare.
    Files.setLastModifiedTime(source.path("large"), time);
    assertThat(verify(source.uri(""), azure.uri("t")).exits(1).count("different")).isOne();

    assertThat(proxy.takeOperations()).doesNotContain("GET");
  }

  @Test
  void aSmallBlobThatIsRewrittenWithItsOldMetadataOrMd5IsRead() throws IOException {
    Site source = local();
    source.put("whole", "AAAA");
    source.put("blocks", "AAAA");
    cp(source.uri(""), azure.uri("t")).exits(0);
    BlobProperties old = azure.blob("t/whole").getProperties();

    azure.put("t/whole", "BBBB".getBytes(UTF_8), old.getMetadata());
    azure.blob("t/blocks").stageBlock("AAAA", BinaryData.fromString("BBBB"));
    commit("t/blocks", List.of("AAAA"), old);

    assertThat(verify(source.uri(""), azure.uri("t")).exits(1).count("different")).isEqualTo(2);
    Site copy = local();
    assertCounts(cp(azure.uri("t"), copy.uri("")), 2, 0, 0);
    assertThat(copy.tree("")).isEqualTo(Map.of("whole", "BBBB", "blocks", "BBBB"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLargeBlobWhoseLastBlockIsReplacedUnderItsOldMetadataIsRead(boolean sameIdButLater)
      throws IOException {
    Site source = holding(BLOCKS);
    cp(source.uri(""), azure.uri("t")).exits(0);
    BlockBlobClient blob = azure.blob("t/large");
    List<String> ids = new ArrayList<>();
    blob.listBlocks(BlockListType.COMMITTED)
        .getCommittedBlocks()
        .forEach(b -> ids.add(b.getName()));
    if (sameIdButLater) {
      proxy.add(AzureChecksumsTest::modifiedLater);
    } else {
      ids.set(2, "A".repeat(48));
    }

    blob.stageBlock(ids.get(2), BinaryData.fromString("other"));
    commit("t/large", ids, blob.getProperties());

    assertThat(verify(source.uri(""), azure.uri("t")).exits(1).count("different")).isOne();
    Site copy = local();
    assertCounts(cp(azure.uri("t"), copy.uri("")), 1, 0, 0);
    assertHolds(copy, "large", azure.bytes("t/large"));
  }

  private static Reply modifiedLater(AzureProxy.Call call, AzureProxy.Server next)
      throws IOException, InterruptedException {
    Reply reply = next.answer(call);
    reply.headers.replace(
        "last-modified",
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(2)));
    return reply;
  }

  private void commit(String name, List<String> ids, BlobProperties old) {
    azure
        .blob(name)
        .commitBlockListWithResponse(
            new BlockBlobCommitBlockListOptions(ids)
                .setMetadata(old.getMetadata())
                .setHeaders(new BlobHttpHeaders().setContentMd5(old.getContentMd5())),
            null,
            Context.NONE);
  }

  @Test
  void aSealProvesNothingIfTheBlocksAreNotShown() throws IOException {
    Site source = holding(BLOCKS);
    cp(source.uri(""), azure.uri("t")).exits(0);
    BlockBlobClient blob = azure.blob("t/large");
    String id = "A".repeat(48);
    blob.stageBlock(id, BinaryData.fromBytes(edited(BLOCKS)));
    commit("t/large", List.of(id), blob.getProperties());
    proxy.on("GET blocklist", 9, (call, next) -> Reply.error(403, "AuthorizationFailure"));

    assertThat(verify(source.uri(""), azure.uri("t")).exits(1).count("matched")).isZero();
  }
}
