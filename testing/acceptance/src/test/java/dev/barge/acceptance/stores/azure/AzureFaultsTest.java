package dev.barge.acceptance.stores.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.models.BlockListType;
import dev.barge.acceptance.stores.CloudContract;
import dev.barge.acceptance.support.AzureProxy;
import dev.barge.acceptance.support.AzureProxy.Reply;
import dev.barge.acceptance.support.AzureProxy.Rule;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@link CloudContract} asks of other stores, with a proxy's faults before Azurite. */
@Tag("slow")
class AzureFaultsTest extends AzureFixture {
  private static final Rule FLIP_UP =
      (call, next) -> {
        call.body[3] ^= 1;
        return next.answer(call);
      };
  private static final Rule FLIP_DOWN =
      (call, next) -> {
        Reply reply = next.answer(call);
        reply.body[3] ^= 1;
        return reply;
      };

  @Test
  void aSmallFileCostsOneRequestARerunOnlyListingsAndDeletesGoInBatches() throws IOException {
    Site source = local().with("", serialNames("d/f", 260));

    assertCounts(cp(source.uri(""), azure.uri("t")), 260, 0, 0);
    assertThat(proxy.takeOperations()).hasSizeLessThanOrEqualTo(266);
    assertCounts(cp(source.uri(""), azure.uri("t")), 0, 260, 0);
    assertThat(proxy.takeOperations()).hasSizeLessThanOrEqualTo(5);

    assertDeleted(mv(azure.uri("t"), local().uri("")).exits(0), 260);
    List<String> operations = proxy.takeOperations();
    assertThat(operations).filteredOn("GET"::equals).hasSize(260);
    assertThat(operations).hasSizeLessThanOrEqualTo(290).contains("POST batch");
    assertThat(azure.names()).isEmpty();
  }

  @Test
  void blobsAreDeletedOneByOneWhereBatchesAreRefused() throws IOException {
    azure.with("t/a", "t/b");
    AtomicInteger batches =
        proxy.on("POST batch", 9, (call, next) -> Reply.error(400, "InvalidInput"));

    assertDeleted(mirror(local().with("c").uri(""), azure.uri("t")).exits(0), 2);

    assertThat(batches).hasValue(1);
    assertThat(azure.names()).containsExactly("t/c");
  }

  @Test
  void shortAndEmptyPagesAndEncodedNamesLoseNothing() throws IOException {
    azure.with(
        "t/", List.of("a/", "a 1", "a+1", "a-b", "a.b", "a/b", "a0", "\uff5e", "\ud83d\ude00"));
    String sas = azure.sas("rl", Duration.ofHours(1));
    AtomicInteger pages = new AtomicInteger();
    proxy.on(
        "GET list",
        1000,
        (call, next) -> {
          // Every other page is empty, and its marker leads to the same place.
          String marker = call.query("marker");
          if (!marker.startsWith("!")) {
            return Reply.xml(
                200,
                "<EnumerationResults><Blobs/><NextMarker>!%s</NextMarker></EnumerationResults>"
                    .formatted(marker));
          }
          pages.incrementAndGet();
          call.target =
              call.target.replaceFirst("maxresults=\\d+", "maxresults=2").replace("=%21", "=");
          Reply reply = next.answer(call.authorizedBy(sas));
          reply.body =
              new String(reply.body, UTF_8)
                  .replace("<Name>t/a+1<", "<Name Encoded=\"true\">t%2Fa+1<")
                  .getBytes(UTF_8);
          return reply;
        });
    Site target = local();

    cp(azure.uri("t"), target.uri("")).exits(0);

    assertThat(target.tree("")).isEqualTo(azure.tree("t/"));
    assertThat(pages).hasValueGreaterThan(4);
  }

  @Test
  void bitsThatFlipOnTheWayUpOrDownAreCaught() throws IOException {
    Site small = local().with("small");
    Site large = holding(BLOCKS);
    Site otherCloud = bucket();
    List<AtomicInteger> flips = new ArrayList<>();

    flips.add(proxy.on("PUT", 1, FLIP_UP));
    assertCounts(cp(small.uri(""), azure.uri("s")), 1, 0, 0);
    // The first block only asks which checksums the server has.
    flips.add(proxy.on("PUT block", 2, FLIP_UP));
    assertCounts(cp(large.uri(""), azure.uri("l")), 1, 0, 0);
    assertThat(azure.tree("s/")).isEqualTo(small.tree(""));
    assertHolds(azure, "l/large", BLOCKS);

    for (String directory : List.of("s/", "l/")) {
      flips.add(proxy.on("GET", 1, FLIP_DOWN));
      assertCounts(cp(azure.uri(directory), otherCloud.uri(directory)), 1, 0, 0);
    }
    assertThat(otherCloud.tree("")).isEqualTo(azure.tree(""));
    assertThat(flips).extracting(AtomicInteger::get).containsExactly(1, 2, 1, 1);
  }

  @Test
  void aSealedBlobThatAlwaysArrivesDamagedIsNeverPublished() throws IOException {
    cp(local().with("small").uri(""), azure.uri("t")).exits(0);
    proxy.on("GET", 9, FLIP_DOWN);
    Site target = local();

    Run run = cp("-Dbarge.attempts=3", azure.uri("t"), target.uri(""));

    assertThat(run.exits(1).err()).contains("checksum mismatch");
    assertThat(target.names()).isEmpty();
  }

  @Test
  void blocksAreCheckedByCrc64WhereTheServerHasIt() throws IOException {
    String sas = azure.sas("rw", Duration.ofHours(1));
    AtomicInteger refused = new AtomicInteger();
    proxy.on(
        "PUT block",
        100,
        (call, next) -> {
          String claimed = call.headers.remove("x-ms-content-crc64");
          String found = crc64(call.body);
          if (claimed != null && !claimed.equals(found)) {
            refused.incrementAndGet();
            return Reply.error(400, "Crc64Mismatch");
          }
          Reply reply = next.answer(call.authorizedBy(sas));
          reply.headers.put("x-ms-content-crc64", found);
          return reply;
        });
    AtomicInteger blocks = new AtomicInteger();
    proxy.on(
        "PUT block",
        2,
        (call, next) ->
            blocks.incrementAndGet() == 2 ? FLIP_UP.answer(call, next) : next.answer(call));
    Path report = scratch.resolve("report.jsonl");

    assertCounts(cp("--report=" + report, holding(BLOCKS).uri(""), azure.uri("t")), 1, 0, 0);

    assertThat(crc64("123456789".getBytes(UTF_8))).isEqualTo("iJh5CoYUi64=");
    assertThat(refused).hasValue(1);
    assertThat(report).content().contains("server-crc64");
    assertHolds(azure, "t/large", BLOCKS);
  }

  private static String crc64(byte[] bytes) {
    long crc = -1;
    for (byte next : bytes) {
      crc ^= next & 0xff;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc >>> 1) ^ (-(crc & 1) & 0x9A6C9329AC4BC9B5L);
      }
    }
    return Base64.getEncoder()
        .encodeToString(java.nio.ByteBuffer.allocate(8).putLong(Long.reverseBytes(~crc)).array());
  }

  @Test
  void aCommitWhoseReplyIsLostStillEndsVerified() throws IOException {
    AtomicInteger lost =
        proxy.on(
            "PUT blocklist",
            1,
            (call, next) -> {
              next.answer(call);
              return null;
            });

    Run run = cp(holding(BLOCKS).uri(""), azure.uri("t"));

    assertCounts(run, 1, 0, 0);
    assertThat(lost).hasValue(1);
    assertThat(run.count("bytesSent")).isEqualTo(BLOCKS.length);
    assertHolds(azure, "t/large", BLOCKS);
  }

  @Test
  void aRivalThatCommitsFirstIsNeitherBlendedInNorReplaced() throws IOException {
    String rival = holding(edited(BLOCKS)).uri("");
    List<String> rivalLeft = new CopyOnWriteArrayList<>();
    proxy.on(
        "PUT blocklist",
        1,
        (call, next) -> {
          assertCounts(cp("--state-dir", scratch + "/rival", rival, azure.uri("t")), 1, 0, 0);
          rivalLeft.add(Site.describe(azure.bytes("t/large")));
          return next.answer(call);
        });

    Run run = cp(holding(BLOCKS).uri(""), azure.uri("t"));

    assertCounts(run, 0, 0, 1);
    assertThat(run.err()).contains("is not replaced");
    assertThat(rivalLeft).containsExactly(Site.describe(edited(BLOCKS)));
    assertHolds(azure, "t/large", edited(BLOCKS));
  }

  @Test
  void anotherToolsUnfinishedBlocksDoNotBarTheWayOrAreNamed() throws IOException {
    Site source = holding(BLOCKS);
    stage("t/large", "block-00000001");
    stage("u/large", "1");

    assertCounts(cp(source.uri(""), azure.uri("t")), 1, 0, 0);
    assertThat(cp(source.uri(""), azure.uri("u")).exits(1).err())
        .contains("another program has an unfinished upload");

    assertHolds(azure, "t/large", BLOCKS);
    assertThat(azure.blob("u/large").listBlocks(BlockListType.ALL).getUncommittedBlocks())
        .hasSize(1);
  }

  private void stage(String name, String id) {
    azure
        .blob(name)
        .stageBlock(
            Base64.getEncoder().encodeToString(id.getBytes(UTF_8)), BinaryData.fromString("x"));
  }

  @Test
  void aBlobThatIsReplacedBetweenRangesIsNeverBlended() throws IOException {
    azure.put("t/large", BLOCKS);
    AtomicBoolean replaced = new AtomicBoolean();
    proxy.on(
        "GET",
        100,
        (call, next) -> {
          synchronized (replaced) {
            Reply reply = next.answer(call);
            if (!replaced.getAndSet(true)) {
              azure.put("t/large", edited(BLOCKS));
            }
            return reply;
          }
        });
    Site target = local();

    assertThat(cp(azure.uri("t"), target.uri("")).exits(1).count("changed")).isOne();

    assertThat(target.leaves("")).isEmpty();
  }

  @Test
  void throttlingIsWaitedOutAndADenialOrALeaseIsNotRetried() throws IOException {
    Site source = local().with("", serialNames("f", 20));
    proxy.on("PUT", 10, (call, next) -> Reply.error(503, "ServerBusy"));
    proxy.on("PUT", 10, (call, next) -> Reply.error(500, "OperationTimedOut"));
    assertCounts(cp("-Dbarge.attempts=1", source.uri(""), azure.uri("t")), 20, 0, 0);

    source.with("new");
    proxy.on("PUT", 1, (call, next) -> Reply.error(403, "AuthorizationPermissionMismatch"));
    assertThat(cp(source.uri(""), azure.uri("t")).exits(1).err()).contains("access denied");
    proxy.on("PUT", 1, (call, next) -> Reply.error(412, "LeaseIdMissing"));
    assertThat(cp(source.uri(""), azure.uri("t")).exits(1).err()).contains("has a lease");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aVersionWrittenAfterTheLastLookIsNotDeleted(int files) throws IOException {
    azure.with("t/", serialNames("f", files));
    proxy.on(
        files == 1 ? "DELETE" : "POST batch",
        1,
        (call, next) -> {
          azure.put("t/f0000", "newer");
          return next.answer(call);
        });

    Run run = mv(azure.uri("t"), local().uri("")).exits(1);

    assertDeleted(run, files - 1);
    assertThat(run.err()).contains("changed");
    assertThat(azure.tree("t/")).isEqualTo(Map.of("f0000", "newer"));
    assertThat(proxy.takeOperations()).filteredOn("DELETE"::equals).hasSize(files == 1 ? 1 : 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "y"})
  void aNameThatTheServerChangesIsNeitherTakenForGoneNorDeletedAsAnother(String kept)
      throws IOException {
    Site source = local().with(kept);
    cp(source.uri(""), azure.uri("t")).exits(0);
    azure.with("t/x.");
    String sas = azure.sas("rwdl", Duration.ofHours(1));
    AtomicBoolean dropsDots = new AtomicBoolean(true);
    proxy.add(
        (call, next) -> {
          if (dropsDots.get() && call.blob().endsWith(".")) {
            call.target = call.target.replace("/x.", "/x");
            call.authorizedBy(sas);
          }
          return next.answer(call);
        });

    Run run = mirror(source.uri(""), azure.uri("t")).exits(1);
    assertDeleted(run, 0);
    assertThat(run.err()).contains("no request reaches it", "ends in a dot");
    assertThat(azure.names()).containsExactlyInAnyOrder("t/" + kept, "t/x.");

    dropsDots.set(false);
    assertDeleted(mirror(source.uri(""), azure.uri("t")).exits(0), 1);
    assertThat(azure.names()).containsExactly("t/" + kept);
  }

  @Test
  void aMarkerThatMayNotBeLookedAtIsNotAbsentAndMayBePrivate() throws IOException {
    azure.with("full/", "full/f", "hollow/");
    proxy.on(
        "HEAD",
        99,
        (call, next) ->
            call.blob().contains("/")
                ? next.answer(call)
                : Reply.error(403, "AuthorizationPermissionMismatch"));
    LocalSite target = local();

    assertThat(cp(azure.uri("hollow/"), target.uri("h")).exits(2).err()).contains("access denied");
    assertCounts(cp(azure.uri("full"), target.uri("copy")), 1, 0, 0);

    assertThat(mode(target, "copy")).isEqualTo("rwx------");
  }

  private static String mode(LocalSite site, String name) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(site.path(name)));
  }

  @Test
  void whatWasbKeepsInMetadataClosesACopyAndDoesNotTravel() throws IOException {
    String record = "{\"owner\":\"ann\",\"group\":\"staff\",\"permissions\":\"%s\"}";
    azure.put("t/new", new byte[1], Map.of("hdi_permission", record.formatted("rw-r-----")));
    azure.put("t/old", new byte[1], Map.of("asv_permission", record.formatted("rw-------")));
    azure.put("t/open", new byte[1], Map.of("hdi_permission", record.formatted("rw-r--r--")));
    LocalSite here = local();
    FakeSite amazon = bucket();

    assertCounts(cp(azure.uri("t"), here.uri("")), 3, 0, 0);
    assertCounts(cp(azure.uri("t"), amazon.uri("")), 3, 0, 0);

    assertThat(List.of(mode(here, "new"), mode(here, "old"))).containsOnly("rw-------");
    assertThat(fake().headers(amazon.bucket, "open")).doesNotContainKey("x-amz-meta-bargemode");
    for (String name : amazon.names()) {
      assertThat(fake().headers(amazon.bucket, name).keySet()).noneMatch(key -> key.contains("_"));
    }
  }

  @Test
  void anArchivedTargetIsReplacedInOneRequest() throws IOException {
    azure.with("t/large");
    proxy.on("PUT block", 99, (call, next) -> Reply.error(409, "BlobArchived"));

    assertCounts(cp(holding(BLOCKS).uri(""), azure.uri("t")), 1, 0, 0);

    assertHolds(azure, "t/large", BLOCKS);
  }

  @Test
  void aCommitIntoTheArchiveWhoseReplyIsLostIsKnownByItsSeal() throws IOException {
    AtomicBoolean committed = new AtomicBoolean();
    proxy.on(
        "PUT blocklist",
        9,
        (call, next) -> {
          if (committed.getAndSet(true)) {
            return Reply.error(409, "BlobArchived");
          }
          next.answer(call);
          return null;
        });

    Run run = cp("-Dfs.azure.access.tier=archive", holding(BLOCKS).uri(""), azure.uri("t"));

    assertCounts(run, 1, 0, 0);
    assertThat(run.count("bytesSent")).isEqualTo(BLOCKS.length);
  }

  @Test
  void aRefusalInBargesOwnWordsKeepsTheServersToo() throws IOException {
    proxy.on("PUT", 1, (call, next) -> AzureProxy.Reply.error(412, "LeaseIdMissing"));

    assertThat(cp(local().with("f").uri(""), azure.uri("t")).exits(1).err())
        .contains("has a lease", "The server says: No.");
  }
}
