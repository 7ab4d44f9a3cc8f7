package dev.barge.acceptance.preserve;

import static dev.barge.testkit.site.EncryptionZones.ALICES;
import static dev.barge.testkit.site.EncryptionZones.COMMON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.RealDistCp;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.acceptance.support.StoppedJob;
import dev.barge.core.Job;
import dev.barge.core.run.Bandwidth;
import dev.barge.testkit.KeyServer;
import dev.barge.testkit.site.EncryptionZones;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.ReencryptAction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Copies through /.reserved/raw. No command here can reach the key server. */
@Tag("slow")
class RawCopyTest extends SiteFixture {
  private static final String RAW = "/.reserved/raw";
  private static final String FILE_KEY = "raw.hdfs.crypto.file.encryption.info";

  /** Two appends in a zone, and three chunks outside. */
  private static final byte[] LARGE = Site.noise((33 << 20) + 5);

  private EncryptionZones zones;
  private DistributedFileSystem files;

  @BeforeEach
  void findZones() throws IOException {
    zones = EncryptionZones.shared();
    files = zones.cluster().fileSystem();
  }

  @Override
  protected String[] command(String name, String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    words.add(0, "-Ddfs.client.ignore.namenode.default.kms.uri=true");
    words.add(0, "-Dhadoop.security.key.provider.path=" + KeyServer.uriAt(1));
    return super.command(name, words.toArray(String[]::new));
  }

  @Test
  void aTreeWithZonesIsCopiedAsDistCpCopiesIt() throws IOException {
    HdfsSite source = zones.plain();
    zones.makeZone(source, "zone", COMMON);
    zones.makeZone(source, "zone/inner", ALICES);
    zones.makeZone(source, "hollow", ALICES);
    source.with("open", "zone/a", "zone/d/b", "zone/inner/c");
    source.put("zone/empty", "");
    source.put("zone/large", LARGE);
    source.put("large", LARGE);
    HdfsSite real = zones.plain();
    HdfsSite ours = zones.plain();

    assertThat(RealDistCp.run(List.of("-update", raw(source, ""), raw(real, "")))).isZero();
    barge().launch(command("distcp", "-update", raw(source, ""), raw(ours, ""))).exits(0);

    assertThat(ours.tree("")).isEqualTo(source.tree(""));
    assertThat(stored(ours)).isEqualTo(stored(real)).isEqualTo(stored(source));
    assertThat(files.getEZForPath(new Path(ours.absolute("hollow"))).getKeyName())
        .isEqualTo(ALICES);
    assertThat(verify(raw(source, ""), raw(real, "")).exits(0).count("matched")).isEqualTo(7);
  }

  @Test
  void workersCopyAZoneThatIsPublishedInOneStep() throws IOException {
    HdfsSite source = zones.zone(ALICES);
    source.with("d/small").put("large", LARGE);
    HdfsSite target = zones.plain();
    List<String> words = new ArrayList<>(LoopbackEngine.options("threads", 2));
    words.addAll(List.of("--atomic", raw(source, ""), raw(target, "new")));

    assertCounts(cp(words.toArray(String[]::new)), 2, 0, 0);

    assertThat(target.tree("new/")).isEqualTo(source.tree(""));
  }

  @Test
  void aZoneIsBuiltInARawWorkDirectory() throws IOException {
    HdfsSite source = zones.zone(COMMON);
    source.with("f");
    HdfsSite target = zones.plain();
    String work = "--atomic-dir=" + raw(zones.plain(), "");

    assertCounts(cp("--atomic", work, raw(source, ""), raw(target, "new")), 1, 0, 0);

    assertThat(target.tree("new/")).isEqualTo(source.tree(""));
  }

  @Test
  void rerunsFollowChangesAndMirrorAndMoveDelete() throws IOException {
    HdfsSite source = zones.zone(COMMON);
    source.with("same", "rewritten", "grown", "gone");
    HdfsSite target = zones.plain();
    HdfsSite away = zones.zone(COMMON);
    assertCounts(mirror(raw(source, ""), raw(target, "")), 4, 0, 0);
    assertCounts(mirror(raw(source, ""), raw(target, "")), 0, 4, 0);
    assertCounts(cp("--state-dir=" + scratch + "/new", raw(source, ""), raw(target, "")), 0, 4, 0);

    source.put("rewritten", "REWRITTEN");
    files.delete(new Path(source.absolute("gone")), false);
    try (OutputStream out = files.append(new Path(source.absolute("grown")))) {
      out.write('!');
    }
    assertDeleted(mirror("--append", raw(source, ""), raw(target, "")).exits(0), 1);
    assertThat(target.tree("")).isEqualTo(source.tree(""));

    assertDeleted(mv("-Dfs.trash.interval=60", raw(target, "*"), raw(away, "")).exits(0), 3);
    assertThat(away.tree("")).isEqualTo(source.tree(""));
    assertThat(target.tree(".Trash/").values()).containsOnly("same", "REWRITTEN", "grown!");
  }

  @Test
  void snapshotsOfAZoneAreFollowed() throws IOException {
    SnapshotDirectory source =
        new SnapshotDirectory(zones.zone(COMMON), files).with("same", "d/renamed", "gone");
    HdfsSite target = zones.zone(COMMON);
    HdfsSite byDistCp = zones.zone(COMMON);
    String from = raw(source.site, "src");
    assertCounts(mirror("--snapshot", from, raw(target, "")), 3, 0, 0);
    barge().run(command("distcp", "-update", from, raw(byDistCp, ""))).exits(0);
    source.snapshot("s1");
    files.allowSnapshot(new Path(byDistCp.absolute("")));
    files.createSnapshot(new Path(byDistCp.absolute("")), "s1");
    source.with("new").rename("d", "moved");
    source.delete("gone");
    source.snapshot("s2");

    assertThat(mirror("--snapshot", from, raw(target, "")).exits(0).count("skipped")).isZero();
    barge()
        .run(command("distcp", "-update", "-diff", "s1", "s2", from, raw(byDistCp, "")))
        .exits(0);

    assertThat(source.tree()).isEqualTo(target.tree("")).isEqualTo(byDistCp.tree(""));
    assertThat(mirror("--snapshot", from, local().uri("")).exits(2).err()).contains("ciphertext");
    assertThat(mirror("--snapshot", raw(zones.plain(), ""), raw(target, "")).exits(2).err())
        .contains("not in a snapshottable directory");
  }

  @Test
  void aStoppedCopyResumesAndGetsItsKey() throws Exception {
    HdfsSite source = zones.zone(COMMON);
    source.put("large", Site.noise(41 << 20));
    HdfsSite target = zones.plain();
    Job job =
        Job.copy(List.of(raw(source, "")), raw(target, ""))
            .environment(barge().environment())
            .settings(Map.of("barge.concurrency.max", "1"))
            .bandwidth(Bandwidth.ofBytesPerSecond(32 << 20))
            .build();
    StoppedJob.runPast(33 << 20, job);

    assertThat(cp(raw(source, ""), raw(target, "")).exits(0).count("bytesResumed")).isPositive();

    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aCopyNeverGetsTheKeyOfOtherBytes() throws IOException {
    HdfsSite source = zones.zone(COMMON);
    HdfsSite target = zones.zone(COMMON);
    source.with("f");
    target.with("f");

    cp("--size-only", "--replace-conflicts", raw(source, ""), raw(target, "")).exits(0);

    assertThat(target.tree("")).isEqualTo(Map.of("f", "f"));
  }

  @Test
  void verifyFindsALostKeyAndARerunRestoresIt() throws IOException {
    HdfsSite source = zones.zone(COMMON);
    source.with("f");
    HdfsSite target = zones.plain();
    cp(raw(source, ""), raw(target, "")).exits(0);
    files.removeXAttr(new Path(RAW + target.absolute("f")), FILE_KEY);

    assertThat(verify(raw(source, ""), raw(target, "")).exits(1).count("different")).isOne();
    cp(raw(source, ""), raw(target, "")).exits(0);

    assertThat(target.tree("")).isEqualTo(Map.of("f", "f"));
  }

  @Test
  void newKeysAfterReencryptionArriveWithNoBytesSent() throws Exception {
    KeyProvider keys = zones.cluster().cluster().getNamesystem().getProvider();
    keys.createKey("rolled", new KeyProvider.Options(files.getConf()));
    HdfsSite source = zones.zone("rolled");
    source.with("f");
    HdfsSite target = zones.plain();
    cp(raw(source, ""), raw(target, "")).exits(0);
    Map<String, String> before = stored(source);
    keys.rollNewVersion("rolled");
    files.reencryptEncryptionZone(new Path(source.absolute("")), ReencryptAction.START);
    for (int i = 0; i < 600 && stored(source).equals(before); i++) {
      Thread.sleep(100);
    }

    Run run = cp(raw(source, ""), raw(target, "")).exits(0);

    assertThat(List.of(run.count("updated"), run.count("bytesSent"))).containsExactly(1L, 0L);
    assertThat(stored(target)).isEqualTo(stored(source));
  }

  @Test
  void aFileGoesOnlyWhereItsOwnKeyApplies() throws IOException {
    HdfsSite source = zones.zone(COMMON);
    source.with("d/f");
    HdfsSite plain = zones.plain();
    HdfsSite other = zones.zone(ALICES);
    other.with("own");

    assertThat(mv(raw(source, "d"), raw(plain, "")).exits(1).err())
        .contains("in no encryption zone", "key \"common\"");
    assertThat(mv(raw(source, ""), raw(other, "")).exits(1).err())
        .contains("key \"alices\"", "key \"common\"");
    assertThat(plain.names()).isEmpty();
    plain.with("open");
    assertThat(cp(raw(source, ""), raw(plain, "")).exit()).isNotZero();
    assertThat(cp(raw(plain, "open"), raw(other, "")).exits(1).err()).contains("ordinary paths");

    assertThat(files.getEZForPath(new Path(plain.absolute("")))).isNull();
    assertThat(plain.leaves("")).containsExactly("open");
    assertThat(other.tree("")).containsEntry("own", "own").doesNotContainKeys("d/f", "open");
    assertThat(source.tree("")).isEqualTo(Map.of("d/f", "d/f"));
  }

  @Test
  void ciphertextNeverPassesForData() throws IOException {
    HdfsSite zone = zones.zone(COMMON);
    zone.with("f");
    HdfsSite other = zones.zone(COMMON);
    Site disk = local().with("g");

    for (List<String> line :
        List.of(
            List.of("cp", raw(zone, ""), other.uri("")),
            List.of("cp", zone.uri(""), raw(other, "")),
            List.of("cp", raw(zone, "f"), disk.uri("g"), raw(other, "")),
            List.of("cp", raw(zone, ""), disk.uri("")),
            List.of("cp", disk.uri(""), raw(other, "")),
            List.of("cp", raw(zone, "f"), "-"),
            List.of("cp", "--codec=gzip", raw(zone, ""), raw(other, "")),
            List.of("cp", "--escape-names", raw(zone, ""), disk.uri("")),
            List.of("cp", "--unpack-har", raw(zone, ""), disk.uri("")),
            List.of("cp", "--backup-dir=" + other.uri("old"), raw(zone, ""), raw(other, "")),
            List.of(
                "cp", "--atomic", "--atomic-dir=" + other.uri(""), raw(zone, ""), raw(other, "n")),
            List.of("verify", raw(zone, ""), zone.uri("")))) {
      Run run = barge().run(line.toArray(String[]::new));

      assertThat(run.exits(2).err()).as("%s", line).contains("ciphertext");
      assertThat(run.out()).isEmpty();
    }
    assertThat(other.names()).isEmpty();
    assertThat(disk.names()).containsExactly("g");
  }

  @Test
  void aMountTableLeadsToNoCiphertext() throws IOException {
    HdfsSite zone = zones.zone(COMMON);
    zone.with("f");
    Site disk = local().with("g");
    String cluster = "-Dfs.viewfs.mounttable.v.link./cluster=" + zones.cluster().uri() + "/";
    String direct = "-Dfs.viewfs.mounttable.v.link./direct=" + raw(zone, "");

    for (String view :
        List.of("viewfs://v/cluster" + RAW + zone.absolute(""), "viewfs://v/direct/")) {
      assertThat(cp(cluster, direct, view, disk.uri("")).exits(2).err()).contains("ciphertext");
      assertThat(cp(cluster, direct, disk.uri(""), view).exits(2).err()).contains("ciphertext");
    }

    assertThat(disk.names()).containsExactly("g");
    assertThat(zone.names()).containsExactly("f");
  }

  @Test
  void aNameBelowWebHdfsRootLeadsToNoCiphertext() throws IOException {
    HdfsSite zone = zones.zone(COMMON);
    zone.with("f");
    String root =
        "webhdfs://127.0.0.1:"
            + zones.cluster().cluster().getNameNode().getHttpAddress().getPort()
            + "/";
    String below = RAW.substring(1) + zone.absolute("");
    Files.writeString(scratch.resolve("list"), below + "f\n");
    Site disk = local();

    Run down = cp("--files-from=" + scratch.resolve("list"), root, disk.uri(""));
    Run up = cp(local().with(below + "g").uri(""), root);

    assertThat(disk.leaves("")).noneMatch(name -> name.endsWith("/f"));
    assertThat(zone.names()).containsExactly("f");
    assertThat(down.exits(2).err()).contains("ciphertext");
    assertThat(up.exits(1).err()).contains("ciphertext");
  }

  @Test
  void aManifestOrLogIsNeverLeftUnencryptedInAZone() throws IOException {
    HdfsSite source = zones.zone(COMMON);
    source.with("f");
    HdfsSite target = zones.zone(COMMON);

    Run run = cp("--manifest=" + raw(target, "manifest"), raw(source, ""), raw(target, ""));

    assertThat(target.names()).isEmpty();
    assertThat(run.exits(2).err()).contains("ordinary path");

    run =
        barge()
            .run(
                command(
                    "distcp",
                    "-update",
                    "-xtrack",
                    raw(target, "x"),
                    raw(source, ""),
                    raw(target, "")));

    assertThat(target.names()).containsExactly("f");
    assertThat(run.exits(25).err()).contains("ordinary path");
  }

  private String raw(HdfsSite site, String name) {
    return zones.cluster().uri() + RAW + site.absolute(name);
  }

  /** The bytes on the DataNodes, and all extended attributes. */
  private Map<String, String> stored(HdfsSite site) throws IOException {
    Map<String, String> found = new TreeMap<>();
    for (String name : site.names()) {
      Path path = new Path(RAW + site.absolute(name));
      files
          .getXAttrs(path)
          .forEach((key, value) -> found.put(name + " " + key, HexFormat.of().formatHex(value)));
      if (!name.endsWith("/")) {
        try (InputStream in = files.open(path)) {
          found.put(name, Site.describe(in.readAllBytes()));
        }
      }
    }
    return found;
  }
}
