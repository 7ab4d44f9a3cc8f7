package dev.barge.acceptance.preserve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** --preserve to and from local disk. */
class PreserveOnDiskTest extends PreserveFixture {
  private LocalSite varied() throws IOException {
    LocalSite site = local();
    site.with("src/plain", "src/locked/frozen", "src/empty/");
    Files.setAttribute(site.path("src/locked/frozen"), "user:note", "a\0b".getBytes(UTF_8));
    Files.setAttribute(site.path("src/locked"), "user:blank", new byte[0]);
    site.setMode("src/plain", "775");
    site.setMode("src/locked/frozen", "440");
    site.setMode("src/locked", "550");
    site.setMode("src/empty", "1777");
    long millis = HdfsTree.OLD_MILLIS;
    for (String name : site.names()) {
      Files.setLastModifiedTime(site.path(name), FileTime.fromMillis(millis++));
    }
    return site;
  }

  private static SortedMap<String, String> describe(Path top) throws IOException {
    SortedMap<String, String> tree = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(top)) {
      for (Path path : paths.toList()) {
        Map<String, Object> facts = new TreeMap<>(Files.readAttributes(path, "unix:mode,uid,gid"));
        facts.put("time", Files.getLastModifiedTime(path).toMillis());
        facts.put("content", Files.isDirectory(path) ? "" : Files.readString(path));
        Files.readAttributes(path, "user:*")
            .forEach((name, value) -> facts.put("user." + name, Arrays.toString((byte[]) value)));
        tree.put(top.relativize(path).toString(), facts.toString());
      }
    }
    return tree;
  }

  private static void assertAlike(LocalSite site) throws IOException {
    assertThat(describe(site.path("dst"))).isEqualTo(describe(site.path("src")));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "HDFS", "FAKE"})
  void attributesReturnAndChangesFollow(Site.Type by) throws IOException {
    LocalSite site = varied();
    String between = site(by).uri("x");
    assertThat(cp(ALL, site.uri("src"), between).exits(0).err()).contains("Not preserved", "acl");
    cp(ALL, between, site.uri("dst")).exits(0);
    assertAlike(site);

    site.setMode("src/plain", "600");
    site.setMode("src/empty", "700");
    Files.setLastModifiedTime(site.path("src/locked/frozen"), FileTime.fromMillis(1000));
    for (int round = 0; round < 2; round++) {
      assertUpdated(cp(ALL, site.uri("src"), between), 2 - 2 * round, 1 - round);
      assertUpdated(cp(ALL, between, site.uri("dst")), 2 - 2 * round, 1 - round);
      assertAlike(site);
    }
  }

  @Test
  void aSameSizeBackDatedEditOnEitherSideIsSent() throws IOException {
    LocalSite site = varied();
    cp(ALL, site.uri("src"), site.uri("dst")).exits(0);
    for (String side : new String[] {"src", "dst"}) {
      Path file = site.path(side + "/plain");
      FileTime time = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.writeString(file, side + "-EDIT!"), time);

      assertCounts(cp(ALL, "--replace-conflicts", site.uri("src"), site.uri("dst")), 1, 1, 0);
      assertAlike(site);
    }
  }

  @Test
  void rootKeepsOwnersAndSetIdBits() throws IOException {
    LocalSite site = varied();
    assumeTrue(Files.getAttribute(site.path(""), "unix:uid").equals(0), "only root gives away");
    for (String name : site.names()) {
      Files.setAttribute(site.path(name), "unix:uid", 54321);
      Files.setAttribute(site.path(name), "unix:gid", 1);
    }
    site.setMode("src/plain", "6755");
    site.setMode("src/empty", "2775");

    cp(ALL, site.uri("src"), site.uri("dst")).exits(0);

    assertAlike(site);
    assertFailsOn(cp(ALL, site.uri("src"), hdfs().uri("")), "plain", "mode");
  }

  @Test
  void whatLocalDiskCannotKeepIsNamed() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.xattr("src/locked/_SUCCESS", "trusted.seal", "x");
    LocalSite site = local();

    assertThat(cp("--preserve=mode,replication", tree.uri("src"), site.uri("a")).exits(2).err())
        .contains("cannot keep replication");
    assertThat(cp("--preserve=acl", site.uri(""), tree.uri("a")).exits(2).err())
        .contains("cannot tell acl");
    assertThat(site.names()).isEmpty();

    Run run = cp("--preserve=acl,xattr", tree.uri("src"), site.uri("b"));
    assertFailsOn(run, "shared/acl", "acl");
    assertFailsOn(run, "shared/", "acl");
    assertFailsOn(run, "_SUCCESS", "xattr");
    assertCounts(run, 3, 0, 3);

    run = cp(ALL, tree.uri("src/plain"), site.uri("c/"));
    assertFailsOn(run, "plain", "group");
    assertThat(run.err()).contains("sales+ops", "no such thing: replication,blocksize,ec");
    assertThat(site.tree("c/")).isEmpty();
  }

  @Test
  void aListThatMakesNoSenseIsRefused() throws IOException {
    LocalSite site = varied();
    for (String list : new String[] {"--preserve=mode,colour", "--preserve="}) {
      assertThat(cp(list, site.uri("src"), site.uri("dst")).exits(2).err())
          .contains(
              "Choose from owner,group,mode,times,acl,xattr,replication,blocksize,ec,checksum");
    }
  }

  @Test
  void aDirectoryThatFailsStillShieldsItsFiles() throws IOException {
    HdfsTree tree = new HdfsTree().put("src/f").mode("src", "700");
    tree.acl("src", "user:bob:r-x");
    LocalSite site = local();
    site.with("dst/");
    site.setMode("dst", "755");

    assertFailsOn(cp("--preserve=mode,acl", tree.uri("src"), site.uri("dst")), "/", "acl");

    assertThat(site.names()).contains("dst/f");
    assertThat((int) Files.getAttribute(site.path("dst"), "unix:mode") & 0777).isEqualTo(0700);
  }

  @Test
  void anIdKeepsItsNumberAndIsNotUpdatedForHavingANameHere() throws IOException {
    LocalSite site = local();
    site.with("src/high");
    assumeTrue(Files.getAttribute(site.path(""), "unix:uid").equals(0), "only root gives away");
    Files.setAttribute(site.path("src/high"), "unix:uid", Integer.parseUnsignedInt("4294967294"));
    HdfsTree tree = new HdfsTree().put("t/d/f");
    for (String name : List.of("t/d", "t/d/f")) {
      tree.files.setOwner(tree.path(name), "1", "1");
    }
    String owners = "--preserve=owner,group";

    cp(owners, site.uri("src"), tree.uri("t")).exits(0);
    cp(owners, tree.uri("t"), site.uri("back")).exits(0);

    assertThat(tree.status("t/high").getOwner()).isEqualTo("4294967294");
    assertThat(Files.getAttribute(site.path("back/high"), "unix:uid"))
        .isEqualTo(Files.getAttribute(site.path("src/high"), "unix:uid"));
    assertThat(Files.getAttribute(site.path("back/d"), "unix:uid")).isEqualTo(1);
    assertUpdated(
        cp(owners, "--state-dir=" + scratch + "/new", tree.uri("t"), site.uri("back")), 0, 0);
  }
}
