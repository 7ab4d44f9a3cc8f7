package dev.barge.acceptance.preserve;

import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART_COPY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.FileSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** --preserve into buckets, between them and out of them. */
@Tag("slow")
class PreserveThroughBucketsTest extends PreserveFixture {
  private void put(FakeSite site, String key, String... metadata) {
    Map<String, String> headers = new HashMap<>();
    for (int i = 0; i < metadata.length; i += 2) {
      headers.put("x-amz-meta-" + metadata[i], metadata[i + 1]);
    }
    fake().put(site.bucket, key, new byte[key.endsWith("/") ? 0 : 3], headers);
  }

  @ParameterizedTest
  @EnumSource(names = {"FAKE", "MINIO"})
  void everythingReturnsAndChangesFollow(Site.Type type) throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.put("src/large", Site.noise(17 << 20), 1, 5 << 20);
    Site bucket = site(type);
    List<List<String>> legs =
        List.of(
            List.of(tree.uri("src"), bucket.uri("first")),
            List.of(bucket.uri("first"), bucket.uri("second")),
            List.of(bucket.uri("second"), tree.uri("dst")));
    for (List<String> leg : legs) {
      assertCounts(cp(ALL, leg.get(0), leg.get(1)), 6, 0, 0);
      assertUpdated(cp(ALL, leg.get(0), leg.get(1)), 0, 0);
    }
    assertThat(tree.describe("dst")).isEqualTo(tree.describe("src"));

    tree.mode("src/large", "600").mode("src/locked", "500").xattr("src/plain", "user.note", "new");
    tree.files.removeAcl(tree.path("src/shared/acl"));
    tree.files.setTimes(tree.path("src/laid out"), 7, -1);
    for (List<String> leg : legs) {
      assertUpdated(cp(ALL, leg.get(0), leg.get(1)), 4, 1);
      assertUpdated(cp(ALL, leg.get(0), leg.get(1)), 0, 0);
    }
    assertThat(tree.describe("dst")).isEqualTo(tree.describe("src"));
    verify(tree.uri("src"), bucket.uri("first")).exits(0);
  }

  @Test
  void theMetadataIsAsDocumented() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.acl("src/plain", "user:bob:r--");
    tree.files.setTimes(tree.path("src/plain"), HdfsTree.OLD_MILLIS, -1);
    FakeSite bucket = bucket();

    cp(ALL, tree.uri("src/plain"), bucket.uri("f")).exits(0);

    assertThat(fake().headers(bucket.bucket, "f"))
        .containsAllEntriesOf(
            Map.of(
                "x-amz-meta-bargeowner", "zo%C3%AB%20o%27neil",
                "x-amz-meta-bargegroup", "sales%2Bops",
                "x-amz-meta-bargeperm", "0764",
                "x-amz-meta-bargemtime", "1234567890123",
                "x-amz-meta-bargeacl", "user::rwx,user:bob:r--,group::rw-,mask::rw-,other::r--",
                "x-amz-meta-bargexattr", "user.note=YSwgYj1jCg",
                "x-amz-meta-bargereplication", "1",
                "x-amz-meta-bargeblocksize", "4194304",
                "x-amz-meta-bargeec", "none"));
  }

  @Test
  void filesCostNoExtraRequestAndRerunsLookOnlyAtMarkers() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    Site bucket = bucket();
    cp(ALL, tree.uri("src"), bucket.uri("x/")).exits(0);
    cp(ALL, bucket.uri("x/"), tree.uri("dst")).exits(0);
    assertThat(fake().requests().of(PUT_OBJECT, GET_OBJECT, HEAD_OBJECT, COPY_OBJECT))
        .filteredOn(request -> !request.key().endsWith("/"))
        .hasSize(10);
    fake().requests().clear();

    assertUpdated(cp(ALL, tree.uri("src"), bucket.uri("x/")), 0, 0);
    assertUpdated(cp(ALL, bucket.uri("x/"), tree.uri("dst")), 0, 0);

    assertThat(fake().requests().count(PUT_OBJECT, GET_OBJECT, COPY_OBJECT)).isZero();
    assertThat(fake().requests().of(HEAD_OBJECT))
        .hasSize(8)
        .allMatch(request -> request.key().endsWith("/"));
  }

  @Test
  void anObjectThatWasThereKeepsItsOwnMetadata() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "f", "origin", "scanner", "bargegroup", "kept");
    Site source = local();
    source.put("f", new byte[3]);

    assertUpdated(cp("--preserve=mode", source.uri("f"), bucket.uri("f")), 1, 0);

    assertThat(fake().headers(bucket.bucket, "f"))
        .containsEntry("x-amz-meta-origin", "scanner")
        .containsEntry("x-amz-meta-bargegroup", "kept")
        .containsKey("x-amz-meta-bargeperm");
  }

  @Test
  void anObjectThatCannotBeCopiedOntoItselfIsSentAgain() throws IOException {
    FileSite source = local();
    source.with("f");
    FakeSite bucket = bucket();
    cp(ALL, source.uri("f"), bucket.uri("f")).exits(0);
    source.setMode("f", "600");
    fake().faults().on(COPY_OBJECT, GET_OBJECT).inject(Fault.error(403, "InvalidObjectState"));

    assertCounts(cp(ALL, source.uri("f"), bucket.uri("f")), 1, 0, 0);

    assertThat(fake().headers(bucket.bucket, "f")).containsEntry("x-amz-meta-bargeperm", "0600");
  }

  @Test
  void anUpdateThatDoesNotShowIsSentAgain() throws IOException {
    FileSite source = local();
    source.put("f", new byte[3]);
    FakeSite bucket = bucket();
    put(bucket, "f");
    fake()
        .faults()
        .on(HEAD_OBJECT)
        .inject(
            Fault.before(
                request -> {
                  if (fake().requests().count(COPY_OBJECT) > 0) {
                    put(bucket, "f");
                  }
                }));

    assertCounts(cp(ALL, source.uri("f"), bucket.uri("f")), 1, 0, 0);

    assertThat(fake().requests().count(COPY_OBJECT)).isOne();
    assertThat(fake().headers(bucket.bucket, "f")).containsKey("x-amz-meta-bargeperm");
  }

  @Test
  void aHugeObjectIsCopiedOntoItselfInParts() throws IOException {
    FakeSite bucket = bucket();
    long size = (1L << 30) + 1;
    // The source comes first, so that it is not newer and the stored CRCs decide.
    Map<String, String> headers =
        Map.of("x-amz-checksum-algorithm", "CRC32C", "x-amz-meta-bargeowner", "eve");
    fake().putSynthetic(bucket.bucket, "source", size, 1, headers);
    fake().putSynthetic(bucket.bucket, "target", size, 1);

    assertUpdated(cp(ALL, bucket.uri("source"), bucket.uri("target")), 1, 0);

    assertThat(fake().requests().count(UPLOAD_PART_COPY)).isGreaterThan(1);
    assertThat(fake().headers(bucket.bucket, "target"))
        .containsEntry("x-amz-meta-bargeowner", "eve");
    assertThat(fake().crc32c(bucket.bucket, "target"))
        .isEqualTo(fake().crc32c(bucket.bucket, "source"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "after"})
  void anUploadIsResumedOnlyWithTheAttributesThatItBeganWith(String owner) throws IOException {
    HdfsTree tree = new HdfsTree();
    tree.directory.write("f", Site.noise(17 << 20));
    tree.files.setOwner(tree.path("f"), "before", null);
    FakeSite bucket = bucket();
    fake().faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.accessDenied());
    cp(ALL, tree.uri("f"), bucket.uri("f")).exits(1);
    fake().faults().clear();
    tree.files.setOwner(tree.path("f"), owner, null);

    Run run = cp(ALL, tree.uri("f"), bucket.uri("f")).exits(0);

    assertThat(run.count("bytesResumed")).isEqualTo(owner.equals("before") ? 17 << 20 : 0);
    assertThat(fake().headers(bucket.bucket, "f")).containsEntry("x-amz-meta-bargeowner", owner);
  }

  @Test
  void whatDoesNotFitFailsByNameAndItsSourceStays() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/big").put("src/d/small");
    tree.xattr("src/big", "user.blob", "x".repeat(2000));
    for (int i = 0; i < 25; i++) {
      tree.acl("src/d", "user:" + "u".repeat(80) + i + ":r-x");
    }
    Site bucket = bucket();

    assertFailsOn(cp(ALL, "--dry-run", tree.uri("src"), bucket.uri("x")), "big", "xattr");
    Run run = mv(ALL, tree.uri("src"), bucket.uri("x"));

    assertFailsOn(run, "big", "xattr");
    assertFailsOn(run, "x/d/", "acl");
    assertThat(bucket.names()).containsOnly("x/", "x/d/small");
    assertThat(tree.describe("src").keySet()).containsOnly("", "/big", "/d");
  }

  @Test
  void theTopOfABucketIsSaidToKeepNothing() throws IOException {
    Run run = cp(ALL, new HdfsTree().put("f").uri(""), bucket().uri("")).exits(0);
    assertThat(run.err()).contains("Not preserved, since the top of a bucket");
  }

  @Test
  void aDamagedValueFailsByNameOnlyIfItIsAskedFor() throws IOException {
    Map<String, String> damaged =
        Map.of(
            "owner", "a%0Ab",
            "group", "two words",
            "mode", "rwx",
            "acl", "user:bob:rwx",
            "xattr", "system.hdfs=AA",
            "replication", "99999",
            "blocksize", "0",
            "ec", "%");
    FakeSite bucket = bucket();
    damaged.forEach(
        (name, value) ->
            put(bucket, "x/" + name, name.equals("mode") ? "bargeperm" : "barge" + name, value));
    put(bucket, "x/d/", "bargeperm", "9999");
    put(bucket, "x/d/good");
    HdfsTree tree = new HdfsTree();

    Run run = cp(ALL, bucket.uri("x"), tree.uri("dst"));

    assertCounts(run, 1, 0, 9);
    assertThat(run.err()).contains("x/d/: the value for mode in its metadata is damaged");
    for (String name : damaged.keySet()) {
      assertThat(run.err()).contains("x/" + name + ": the value for " + name + " in its metadata");
    }
    assertCounts(cp(bucket.uri("x"), tree.uri("dst")), 8, 1, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "HDFS"})
  void unaskedMetadataWidensNothing(Site.Type type) throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "x/plain");
    put(bucket, "x/d/plain");
    put(bucket, "x/e/", "bargeperm", "1777", "bargemode", "777");
    put(bucket, "x/f", "bargeperm", "6777", "bargemode", "677", "bargeowner", "nobody");
    FileSite target = (FileSite) site(type);

    cp(bucket.uri("x"), target.uri("")).exits(0);

    assertThat(target.mode("f")).isEqualTo(target.mode("plain"));
    assertThat(target.mode("e")).isEqualTo(target.mode("d"));
  }

  @Test
  void aLayoutThatTheClusterRefusesFailsByName() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "x/coded", "bargeec", "RS-10-4-1024k");
    put(bucket, "x/d/", "bargeec", "RS-10-4-1024k");
    HdfsTree tree = new HdfsTree();

    Run run = cp(ALL, bucket.uri("x"), tree.uri("dst"));

    assertFailsOn(run, "dst/coded", "ec");
    assertFailsOn(run, "dst/d/", "ec");
    assertThat(tree.describe("dst")).containsOnlyKeys("", "/d");
  }

  @Test
  void aSetUserIdFileNeedsItsOwner() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "f", "bargeperm", "4755");
    Site target = local();

    assertFailsOn(cp(ALL, bucket.uri("f"), target.uri("")), "f", "mode");

    assertThat(target.names()).isEmpty();
  }

  @Test
  void anOpenDirectoryIsClosedBeforeFilesGoIn() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "x/", "bargeperm", "0700");
    put(bucket, "x/f", "bargeperm", "0644");
    HdfsTree tree = new HdfsTree().mode("", "755");
    List<String> seen = new CopyOnWriteArrayList<>();
    fake().faults().on(GET_OBJECT).inject(Fault.before(request -> seen.add(tree.mode(""))));

    cp(ALL, bucket.uri("x"), tree.uri("")).exits(0);

    assertThat(seen).containsExactly("700");
    assertThat(tree.mode("f")).isEqualTo("644");
  }

  @Test
  void aDirectorysMaskIsNeverItsGroupsRights() throws IOException {
    FakeSite bucket = bucket();
    put(
        bucket,
        "x/",
        "bargeperm",
        "0750",
        "bargeacl",
        "user::rwx,user:bob:r-x,group::---,mask::r-x,other::---");
    put(bucket, "x/f", "bargeperm", "0644");
    HdfsTree tree = new HdfsTree().mode("", "755");
    List<String> seen = new CopyOnWriteArrayList<>();
    fake().faults().on(GET_OBJECT).inject(Fault.before(request -> seen.add(tree.mode(""))));

    cp(ALL, bucket.uri("x"), tree.uri("")).exits(0);

    assertThat(seen).containsExactly("700");
    assertThat(tree.mode("")).isEqualTo("750");
  }

  @Test
  void newDirectoriesAboveChosenFilesAreClosedFromTheStart() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "x/", "bargeperm", "0700", "bargemode", "700");
    put(bucket, "x/d/", "bargeperm", "0700", "bargemode", "700");
    put(bucket, "x/d/f.csv", "bargeperm", "0644", "bargemode", "600");
    HdfsTree tree = new HdfsTree();
    List<String> seen = new CopyOnWriteArrayList<>();
    fake()
        .faults()
        .on(GET_OBJECT)
        .inject(Fault.before(request -> seen.add(tree.mode("dst") + " " + tree.mode("dst/d"))));

    cp(ALL, "--include", "*.csv", bucket.uri("x"), tree.uri("dst")).exits(0);

    assertThat(seen).containsExactly("700 700");
  }

  @Test
  void betweenBucketsACopyKeepsNoRecordThatItsSourceLost() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "x/recorded", "bargeperm", "0644", "bargeowner", "alice");
    put(bucket, "x/closed");
    cp(ALL, bucket.uri("x"), bucket.uri("y")).exits(0);
    put(bucket, "x/recorded");
    put(bucket, "x/closed", "bargemode", "600");
    String[] rerun = {ALL, "--state-dir", local().uri("state"), bucket.uri("x"), bucket.uri("y")};

    assertUpdated(cp(rerun), 2, 0);

    assertThat(fake().headers(bucket.bucket, "y/recorded"))
        .doesNotContainKeys("x-amz-meta-bargeperm", "x-amz-meta-bargeowner");
    assertThat(fake().headers(bucket.bucket, "y/closed"))
        .containsEntry("x-amz-meta-bargemode", "600");
    assertUpdated(cp(rerun), 0, 0);
  }

  @Test
  void whatNoRecordCouldRestoreFailsOnTheWayIn() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/owned").put("src/large");
    tree.files.setOwner(tree.path("src/owned"), "a\tb", null);
    tree.xattr("src/large", "user.a", "x".repeat(16_000));
    Site bucket = bucket();

    for (int again = 0; again < 2; again++) {
      Run run = cp(ALL, tree.uri("src"), bucket.uri("t"));

      assertFailsOn(run, "owned", "owner");
      assertFailsOn(run, "large", "xattr");
    }
  }

  @Test
  void anUpdateToAReplicationThatTheClusterRefusesFailsByName() throws IOException {
    FakeSite bucket = bucket();
    put(bucket, "x/f", "bargereplication", "513");
    HdfsTree tree = new HdfsTree();
    cp(bucket.uri("x"), tree.uri("dst")).exits(0);

    assertFailsOn(cp(ALL, bucket.uri("x"), tree.uri("dst")), "f", "replication");
  }
}
