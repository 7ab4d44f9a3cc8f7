package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.Run;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.store.Attribute;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** --preserve from HDFS to HDFS. */
@Tag("slow")
class PreserveInHdfsTest extends PreserveFixture {
  private static final String XOR = "XOR-2-1-1024k";

  private Run preserve(HdfsTree tree) {
    return cp(ALL, tree.uri("src"), tree.uri("dst"));
  }

  private static void assertAlike(HdfsTree tree) throws IOException {
    assertThat(tree.describe("dst")).isEqualTo(tree.describe("src"));
  }

  @Test
  void everythingArrivesAndNothingIsInherited() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.acl("", "default:user:mallory:rwx");

    assertCounts(preserve(tree), 5, 0, 0);

    assertAlike(tree);
    assertUpdated(preserve(tree), 0, 0);
  }

  @Test
  void aLargeFileGoesInChunksOfItsOwnBlocks() throws IOException {
    HdfsTree tree = new HdfsTree();
    tree.put("src/f", Site.noise(37 << 20), 2, 6 << 20);
    tree.mode("src/f", "440").xattr("src/f", "user.a", "b");

    preserve(tree).exits(0);

    assertAlike(tree);
    assertThat(tree.directory.blockLengths("dst/f"))
        .isEqualTo(tree.directory.blockLengths("src/f"));
  }

  @Test
  void aChangeOfAttributesAloneSendsNothing() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    preserve(tree).exits(0);
    tree.files.setOwner(tree.path("src/plain"), "dave", "staff");
    tree.files.removeXAttr(tree.path("src/plain"), "user.note");
    tree.files.removeAcl(tree.path("src/shared/acl"));
    tree.files.removeAcl(tree.path("src/shared"));
    tree.files.setReplication(tree.path("src/laid out"), (short) 1);
    tree.files.setTimes(tree.path("src/locked/_SUCCESS"), 5000, -1);
    tree.xattr("dst/locked/frozen", "user.stray", "x");
    tree.mode("dst/shared/empty", "700");
    SortedMap<String, String> before = tree.describe("dst");

    Run dry = assertUpdated(cp(ALL, "--dry-run", tree.uri("src"), tree.uri("dst")), 5, 2);
    assertThat(dry.err())
        .contains("update " + tree.uri("dst/plain"), "update " + tree.uri("dst/shared/ "))
        .contains("Would update only the attributes of 5 files and 2 directories.");
    assertThat(tree.describe("dst")).isEqualTo(before);

    assertUpdated(preserve(tree), 5, 2);
    assertAlike(tree);
    assertUpdated(preserve(tree), 0, 0);
  }

  @Test
  void anEditIsNotTakenForAChangeOfTime() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/f");
    preserve(tree).exits(0);
    tree.directory.write("src/f", new byte[5]);

    assertCounts(preserve(tree), 1, 0, 0);

    assertAlike(tree);
  }

  @Test
  void anotherBlockSizeTakesANewFile() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    cp(tree.uri("src"), tree.uri("dst")).exits(0);

    Run run = preserve(tree).exits(0);

    assertThat(run.count("copied")).isOne();
    assertThat(run.count("bytesSent")).isEqualTo(3000);
    assertAlike(tree);
  }

  @Test
  void anUnchangedRerunOnlyLists() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/a").put("src/d/b").put("src/d/e/c");
    String listed = "--preserve=owner,group,mode,times,acl,replication,blocksize,ec";
    cp(listed, tree.uri("src"), tree.uri("dst")).exits(0);

    Run with = assertUpdated(cp(listed, tree.uri("src"), tree.uri("dst")), 0, 0);
    Run without = cp(tree.uri("src"), tree.uri("dst")).exits(0);
    preserve(tree).exits(0);
    Run withXattrs = assertUpdated(preserve(tree), 0, 0);

    for (String side : List.of("sourceRequests", "targetRequests")) {
      assertThat(with.count(side)).isEqualTo(without.count(side));
      assertThat(withXattrs.count(side)).isEqualTo(without.count(side) + 6);
    }
  }

  @Test
  void aModeWithoutItsAclGivesTheGroupNoMore() throws IOException {
    HdfsTree tree = HdfsTree.varied();

    cp("--preserve=mode", tree.uri("src"), tree.uri("dst")).exits(0);

    assertThat(tree.mode("src/shared/acl")).isEqualTo("660");
    assertThat(tree.mode("dst/shared/acl")).isEqualTo("600");
    assertThat(tree.mode("dst/plain")).isEqualTo("764");
    assertThat(tree.status("dst/plain").getOwner()).isEqualTo(tree.status("").getOwner());
    assertUpdated(cp("--preserve=mode", tree.uri("src"), tree.uri("dst")), 0, 0);
  }

  @Test
  void directoriesAreSetAfterDeleting() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    preserve(tree).exits(0);
    tree.put("dst/locked/stale");
    tree.files.setTimes(
        tree.path("dst/locked"), tree.status("src/locked").getModificationTime(), -1);

    assertDeleted(mirror(ALL, tree.uri("src"), tree.uri("dst")).exits(0), 1);
    assertAlike(tree);
    assertUpdated(mirror(ALL, tree.uri("src"), tree.uri("dst")), 0, 0);
    assertAlike(tree);

    assertDeleted(mv(ALL, tree.uri("dst"), tree.uri("moved")).exits(0), 5);
    assertThat(tree.describe("moved")).isEqualTo(tree.describe("src"));
  }

  @Test
  void directoriesOnTheWayToChosenFilesAreKept() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    String list = local().uri("list");
    Files.writeString(Path.of(list), "shared/acl\n");

    cp(ALL, "--files-from", list, tree.uri("src"), tree.uri("listed")).exits(0);
    cp(ALL, "--include", "acl", tree.uri("src"), tree.uri("included")).exits(0);

    SortedMap<String, String> wanted = tree.describe("src");
    wanted.keySet().retainAll(Set.of("", "/shared", "/shared/acl"));
    assertThat(tree.describe("listed")).isEqualTo(wanted);
    assertThat(tree.describe("included")).isEqualTo(wanted);
  }

  @Test
  void noClobberLeavesAFilesAttributes() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/f");
    cp(tree.uri("src"), tree.uri("dst")).exits(0);
    tree.mode("src/f", "600");

    assertDeleted(mv(ALL, "--no-clobber", tree.uri("src"), tree.uri("dst")).exits(0), 0);

    assertThat(tree.mode("dst/f")).isEqualTo("644");
  }

  @Test
  void anOrdinaryUserKeepsWhatIsTheirsAndIsToldOfTheRest() throws IOException {
    HdfsTree tree =
        new HdfsTree().put("src/locked/frozen").put("src/locked/gone/f").put("src/other");
    tree.xattr("src/locked/frozen", "user.a", "1");
    tree.acl("src/locked", "user:bob:r-x");
    for (String name : tree.describe("").keySet()) {
      tree.files.setOwner(tree.path(name), "guest", null);
    }
    tree.mode("src/locked/frozen", "444").mode("src/locked/gone", "555");
    tree.mode("src/locked", "555").mode("src", "555");
    Barge guest = barge().with("HADOOP_USER_NAME", "guest");
    String[] mirror = command("mirror", ALL, tree.uri("src"), tree.uri("dst"));
    guest.launch(mirror).exits(0);
    assertAlike(tree);

    tree.files.delete(tree.path("src/locked/gone"), true);
    tree.put("src/locked/new").xattr("src/locked/frozen", "user.a", "2");
    tree.files.setOwner(tree.path("src/locked/new"), "guest", null);
    tree.files.setTimes(tree.path("src/locked/frozen"), HdfsTree.OLD_MILLIS, -1);
    assertDeleted(guest.launch(mirror).exits(0), 1);
    assertAlike(tree);

    tree.put("src/foreign").files.setOwner(tree.path("src/foreign"), "alice", null);
    tree.files.setOwner(tree.path("src/other"), null, "strangers");
    tree.files.setOwner(tree.path("src/locked"), "alice", null);
    Run run = guest.launch(mirror);
    assertFailsOn(run, "dst/foreign", "owner");
    assertFailsOn(run, "dst/other", "group");
    assertFailsOn(run, "dst/locked/", "owner");
    assertThat(tree.describe("dst").keySet())
        .containsOnly("", "/other", "/locked", "/locked/frozen", "/locked/new");
    assertThat(tree.mode("dst")).isEqualTo("555");
  }

  @Test
  void erasureCodingIsKeptWhateverTheTargetsDirectoriesHave() throws IOException {
    try (HdfsCluster cluster =
        HdfsCluster.start(
            scratch.resolve("hdfs"),
            Map.of("dfs.blocksize", "4m", "dfs.namenode.redundancy.considerLoad", "false"))) {
      MiniDFSCluster nodes = cluster.cluster();
      nodes.startDataNodes(nodes.getConfiguration(0), 2, true, null, null);
      nodes.waitActive();
      HdfsTree tree = new HdfsTree(cluster).put("src/plain").put("src/coded/older");
      tree.files.enableErasureCodingPolicy(XOR);
      tree.files.setErasureCodingPolicy(tree.path("src/coded"), XOR);
      tree.put("src/coded/sub/small").directory.write("src/coded/large", Site.noise(20 << 20));
      tree.files.mkdirs(tree.path("src/coded/exempt"));
      tree.files.setErasureCodingPolicy(tree.path("src/coded/exempt"), "replication");
      Site bucket = bucket();

      preserve(tree).exits(0);
      assertAlike(tree);
      assertUpdated(preserve(tree), 0, 0);

      cp(ALL, tree.uri("src"), bucket.uri("x")).exits(0);
      tree.files.mkdirs(tree.path("back"));
      tree.files.setErasureCodingPolicy(tree.path("back"), XOR);
      cp(ALL, bucket.uri("x"), tree.uri("back")).exits(0);
      assertThat(tree.describe("back")).isEqualTo(tree.describe("src"));

      String top = tree.path("").toUri().getPath();
      String view = "viewfs://t" + top;
      String mounts = "-Dfs.viewfs.mounttable.t.linkFallback=" + cluster.uri() + "/";
      tree.files.mkdirs(tree.path("viewed"));
      tree.files.setErasureCodingPolicy(tree.path("viewed"), XOR);
      cp(ALL, mounts, view + "/src", view + "/viewed").exits(0);
      assertThat(tree.describe("viewed")).isEqualTo(tree.describe("src"));

      // WebHDFS gives a file its directory's policy, which only the second run finds in place.
      String web = "webhdfs://127.0.0.1:" + nodes.getNameNode().getHttpAddress().getPort() + top;
      tree.files.delete(tree.path("src/coded/large"), false);
      assertFailsOn(cp(ALL, web + "/src", web + "/web"), "coded/sub/small", "ec");
      cp(ALL, web + "/src", web + "/web").exits(0);
      assertThat(tree.describe("web")).isEqualTo(tree.describe("src"));
    }
  }

  @Test
  void aClusterWithoutAclsAndXattrsFailsOnlyFilesThatHaveThem() throws IOException {
    try (HdfsCluster cluster =
        HdfsCluster.start(
            scratch.resolve("hdfs"),
            Map.of(
                "dfs.namenode.acls.enabled", "false",
                "dfs.namenode.xattrs.enabled", "false",
                "dfs.replication.max", "1"))) {
      HdfsTree target = new HdfsTree(cluster);

      Run run = cp(ALL, HdfsTree.varied().put("src/bare").uri("src"), target.uri("dst"));

      assertFailsOn(run, "shared/acl", "acl");
      assertFailsOn(run, "plain", "xattr");
      assertFailsOn(run, "laid out", "replication");
      assertThat(run.count("copied")).isOne();
      cp(ALL, target.uri("dst"), target.uri("again")).exits(0);
    }
  }

  @Test
  void theJavaApiPreservesToo() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    Job job =
        Job.copy(List.of(tree.uri("src")), tree.uri("dst"))
            .environment(barge().environment())
            .preserve(Attribute.ALL)
            .build();

    try (Execution execution = new Execution(job, new Listener() {})) {
      assertThat(execution.run().succeeded()).isTrue();
    }

    assertAlike(tree);
  }

  @Test
  void aRerunFollowsTheDirectoriesAboveChosenFilesAndNoOthers() throws IOException {
    HdfsTree tree =
        new HdfsTree().put("src/a/f").put("src/b/c/f.csv").put("src/d/e/_SUCCESS").put("src/z/f");
    preserve(tree).exits(0);
    String list = local().uri("list");
    Files.writeString(Path.of(list), "d/e/_SUCCESS\n");
    tree.mode("src/a", "700").mode("src/b", "700").mode("src/d", "700").mode("src/z", "700");

    assertUpdated(cp(ALL, "--include", "*.csv", tree.uri("src"), tree.uri("dst")), 0, 1);
    assertUpdated(cp(ALL, "--files-from", list, tree.uri("src"), tree.uri("dst")), 0, 1);

    assertThat(
            List.of(tree.mode("dst/a"), tree.mode("dst/b"), tree.mode("dst/d"), tree.mode("dst/z")))
        .containsExactly("755", "700", "700", "755");
  }

  @Test
  void anAclWithoutModesLaysNoFileOpen() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/f").put("dst/other").mode("src", "700");
    tree.acl("src/f", "user:bob:rw-");

    cp("--preserve=acl", tree.uri("src"), tree.uri("dst")).exits(0);

    assertThat(tree.mode("dst/f")).isEqualTo("664");
    assertThat(tree.mode("dst")).isEqualTo("700");
  }

  @Test
  void aNewGroupDoesNotGetTheOldOnesRights() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/f");
    preserve(tree).exits(0);
    tree.mode("src/f", "600").mode("dst/f", "660");
    tree.files.setOwner(tree.path("src/f"), null, "staff");

    assertUpdated(cp("--preserve=group", tree.uri("src"), tree.uri("dst")), 1, 0);

    assertThat(tree.status("dst/f").getGroup()).isEqualTo("staff");
    assertThat(tree.mode("dst/f")).isEqualTo("600");
  }
}
