package dev.barge.acceptance.stores;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.merge.MergeFixture;
import dev.barge.acceptance.preserve.PreserveFixture;
import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.LimitedLauncher;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.acceptance.support.StoppedJob;
import dev.barge.core.Job;
import dev.barge.core.run.Bandwidth;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the commands must do with every store that can be written. */
public abstract class CommandContract extends SiteFixture {
  /** More than two parts in every store. */
  public static final byte[] LARGE = Site.noise((41 << 20) + 5);

  protected Site site;

  /** An empty place in the store. */
  protected abstract Site newSite() throws IOException;

  /** Whether an object can get new metadata without its bytes being sent again. */
  protected boolean copiesOntoItself() {
    return true;
  }

  /** A store that has none must fail a file whose owner is to be preserved. */
  protected boolean hasOwners() {
    return true;
  }

  /** The longest that a part of {@link #LARGE} may be. */
  protected int partBytes() {
    return 16 << 20;
  }

  @BeforeEach
  final void makeSite() throws IOException {
    site = adopt(newSite());
  }

  @Test
  void aTreeComesBackThroughTheStoreAndAnotherCloud() throws IOException {
    LocalSite source = local();
    source.with("a b+c%20#?&=\u00e9", "d/e/f", "d-1", "d.1", "hollow/", "private");
    source.put("empty", "");
    source.put("large", LARGE);
    Files.setPosixFilePermissions(
        source.path("private"), PosixFilePermissions.fromString("rw-------"));
    Site amazon = bucket();
    LocalSite back = local();

    assertCounts(cp(source.uri(""), site.uri("t")), 7, 0, 0);
    assertCounts(cp(site.uri("t"), amazon.uri("")), 7, 0, 0);
    assertCounts(cp(amazon.uri(""), site.uri("u")), 7, 0, 0);
    assertCounts(cp(site.uri("u"), site.uri("v")), 7, 0, 0);
    assertCounts(cp(site.uri("v"), back.uri("")), 7, 0, 0);

    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(back.path("private"))))
        .isEqualTo("rw-------");
    assertThat(verify(site.uri("t"), amazon.uri("")).exits(0).count("matched")).isEqualTo(7);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @Tag("slow")
  void lowLimitsOnOpenFilesAndThreadsFailNoFile() throws IOException {
    Site source = local().with("d/", serialNames("f", 100));
    source.put("large", LARGE);
    Site back = local();
    LimitedLauncher barge = new LimitedLauncher(barge(), scratch);

    assertCounts(barge.run(command("mirror", source.uri(""), site.uri("t"))), 101, 0, 0);
    assertCounts(barge.run(command("mv", site.uri("t"), back.uri(""))), 101, 0, 0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aFileMayBeNamedLikeItsDirectory() throws IOException {
    site.with("app/app");

    assertDeleted(mv(site.uri("app"), bucket().uri("app/app")).exits(0), 1);
  }

  @Test
  @Tag("slow")
  protected void preservedAttributesComeBackAndSoDoChangesToThem() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.put("src/large", Site.noise(17 << 20), 1, 5 << 20);
    if (!hasOwners()) {
      assertThat(cp("--preserve", tree.uri("src"), site.uri("t")).exits(1).err())
          .contains("cannot keep owner");
      assertThat(site.leaves("t/")).doesNotContain("large");
      return;
    }
    for (String mode : new String[] {"750", "700"}) {
      tree.mode("src/plain", mode).mode("src/shared", mode).mode("src/large", mode);

      Run up = cp("--preserve", tree.uri("src"), site.uri("t")).exits(0);
      cp("--preserve", site.uri("t"), tree.uri("back")).exits(0);

      assertThat(tree.describe("back")).isEqualTo(tree.describe("src"));
      assertThat(up.count("updated")).isEqualTo(mode.equals("700") && copiesOntoItself() ? 2 : 0);
    }
    PreserveFixture.assertUpdated(cp("--preserve", tree.uri("src"), site.uri("t")), 0, 0);
  }

  @Test
  void namesThatTheStoreCannotHoldAreEscapedAndRestored() throws IOException {
    Site source = bucket().with("a:b/c", "a\nb", "a-b", "a\\b", "dot./f", "d//f", "d/..", "a~3A~b");
    Site back = bucket();

    assertCounts(cpByWorkers("--escape-names", source.uri(""), site.uri("t")), 8, 0, 0);
    assertCounts(mirror("--escape-names", source.uri(""), site.uri("t")), 0, 8, 0);
    verify("--escape-names", source.uri(""), site.uri("t")).exits(0);
    assertDeleted(mv("--escape-names", site.uri("t"), back.uri("")).exits(0), 8);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void standardInputArrives() throws IOException {
    assertCounts(withInput(LARGE, () -> cp("-", site.uri("t/f"))), 1, 0, 0);

    assertThat(site.tree("t/")).isEqualTo(Map.of("f", Site.describe(LARGE)));
  }

  @Test
  void workersWriteAndReadTheStore() throws IOException {
    LocalSite source = local();
    source.with("d/small");
    source.put("large", LARGE);
    LocalSite back = local();

    assertCounts(cpByWorkers(source.uri(""), site.uri("t")), 2, 0, 0);
    assertCounts(cpByWorkers(site.uri("t"), back.uri("")), 2, 0, 0);

    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
    assertThat(back.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void theChangesBetweenTwoSnapshotsAreApplied() throws IOException {
    SnapshotDirectory source =
        new SnapshotDirectory(hdfs()).with("same", "d/renamed", "e/grown", "gone/f");
    String[] line = {"--snapshot", "--append", source.uri(), site.uri("t")};
    mirror(line).exits(0);
    source.rename("d", "moved");
    source.append("e/grown", " and more");
    source.delete("gone/f");

    Run run = mirror(line);

    assertCounts(run, 2, 0, 0);
    assertThat(site.tree("t/")).isEqualTo(source.tree());
  }

  @Test
  void workersMergeIntoAFileOfUnknownLength() throws IOException {
    LocalSite source = local();
    String large = ReferenceCodecs.lines(21 << 20, 1);
    source.with("d/a", "d/c", "e/a", "e/b");
    source.put("d/b", large);
    String[] line =
        Stream.concat(
                LoopbackEngine.options("threads", 1).stream(),
                Stream.of("--group-by=(.)/", source.uri(""), site.uri("t")))
            .toArray(String[]::new);

    assertCounts(cp(line), 5, 0, 0);

    assertSameBytes(
        site.bytes("t/d/d-00000"), ("d/a\n" + large + "d/c\n").getBytes(StandardCharsets.UTF_8));
    assertThat(site.names())
        .filteredOn(
            name ->
                name.startsWith("t/")
                    && name.contains(".barge")
                    && !name.contains(MergeFixture.LAYOUT))
        .hasSize(2);
    assertCounts(cp(line), 0, 5, 0);
  }

  private Run cpByWorkers(String... arguments) {
    return cp(
        Stream.concat(LoopbackEngine.options("threads", 2).stream(), Stream.of(arguments))
            .toArray(String[]::new));
  }

  @Test
  void aRerunSendsOnlyWhatChangedWithOrWithoutTheLedger() throws IOException {
    Site source = local().with("same");
    source.put("large", LARGE);
    source.put("f", "AAAA");
    cp(source.uri(""), site.uri("t")).exits(0);
    Path report = scratch.resolve("rerun.jsonl");

    assertCounts(cp("--report", report.toString(), source.uri(""), site.uri("t")), 0, 3, 0);
    assertThat(Files.readAllLines(report)).hasSize(3).allMatch(row -> row.contains("\"ledger\""));

    site.put("t/f", "BBBB");
    assertThat(verify(source.uri(""), site.uri("t")).exits(1).count("different")).isOne();
    assertCounts(cp("--state-dir", scratch + "/new", source.uri(""), site.uri("t")), 1, 2, 0);
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
  }

  @Test
  void mirrorAndMoveDeleteExactlyWhatTheyShould() throws IOException {
    Site source = local().with("kept", "d/kept");
    site.with("t/stale", "t/d/a*", "t/d/<&>", "t/gone/f", "t2/neighbour", "t.txt");
    Site away = local();

    assertDeleted(mirror(source.uri(""), site.uri("t")).exits(0), 4);
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));

    assertDeleted(mv(site.uri("t"), away.uri("")).exits(0), 2);
    assertThat(away.tree("")).isEqualTo(source.tree(""));
    assertThat(site.leaves(""))
        .filteredOn(name -> !name.equals("t/"))
        .containsExactly("t.txt", "t2/neighbour");
  }

  @Test
  void aStoppedUploadGoesOnFromItsFinishedParts() throws Exception {
    Site source = local();
    source.put("large", LARGE);
    Job job =
        Job.copy(List.of(source.uri("")), site.uri("t"))
            .environment(Map.of("HOME", scratch.toString(), "AWS_EC2_METADATA_DISABLED", "true"))
            .targetSettings(site.settings())
            .settings(Map.of("barge.concurrency.max", "1"))
            .bandwidth(Bandwidth.ofBytesPerSecond(32 << 20))
            .build();
    StoppedJob.runPast(partBytes() + (1 << 20), job);
    assertThat(site.names()).doesNotContain("t/large");

    Run rerun = cp(source.uri(""), site.uri("t")).exits(0);

    assertThat(rerun.count("bytesResumed")).isPositive();
    assertThat(rerun.count("bytesSent")).isEqualTo(LARGE.length - rerun.count("bytesResumed"));
    assertSameBytes(site.bytes("t/large"), LARGE);
    assertThat(site.leaves("t/")).containsExactly("large");
  }
}
