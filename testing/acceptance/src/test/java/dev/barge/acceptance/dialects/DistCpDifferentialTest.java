package dev.barge.acceptance.dialects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.RealDistCp;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Gives Hadoop's DistCp and {@code barge distcp} the same sources and equal targets. More random
 * rounds are run with {@code -Dbarge.distcp.rounds=N}.
 */
@Tag("slow")
class DistCpDifferentialTest extends DialectFixture {
  private static final String REAL = "real/D";
  private static final String OURS = "ours/D";

  private HdfsTree tree;

  @Override
  String tool() {
    return "distcp";
  }

  @BeforeEach
  void makeParents() throws IOException {
    tree = new HdfsTree();
    tree.files.mkdirs(tree.path("real"));
    tree.files.mkdirs(tree.path("ours"));
  }

  private void make(String... names) throws IOException {
    for (String name : names) {
      if (name.endsWith("/")) {
        tree.files.mkdirs(tree.path(name));
      } else {
        tree.put(name);
      }
    }
  }

  private void inBoth(String name, String text) throws IOException {
    for (String target : List.of(REAL, OURS)) {
      if (name.endsWith("/")) {
        tree.files.mkdirs(tree.path(target + name));
      } else {
        tree.directory.write(target + name, text.getBytes(UTF_8));
      }
    }
  }

  /** A word that starts with @ is a path in the tree. */
  private List<String> arguments(List<String> words, String target) {
    List<String> all = new ArrayList<>(List.of("-fs", Servers.hdfs().uri().toString()));
    for (String word : words) {
      all.add(word.startsWith("@") ? tree.directory.root() + "/" + word.substring(1) : word);
    }
    all.add(tree.uri(target));
    return all;
  }

  private int real(String line) throws IOException {
    return RealDistCp.run(arguments(List.of(line.split(" +", -1)), REAL));
  }

  private Run ours(String line) {
    return run(arguments(List.of(line.split(" +", -1)), OURS).toArray(String[]::new));
  }

  private void assertAlike(String line, String letters, boolean withRoot) throws IOException {
    int exit = real(line);
    Run run = ours(line);
    assertThat(run.exit()).as("the exit code of %s, after:%n%s", line, run.err()).isEqualTo(exit);
    Map<String, String> expected = describe(REAL, letters, withRoot);
    assertThat(describe(OURS, letters, withRoot)).as(line).isEqualTo(expected);
    for (String name : expected.keySet()) {
      int modes =
          0666
              & Integer.parseInt(tree.mode(OURS + name), 8)
              & ~Integer.parseInt(tree.mode(REAL + name), 8);
      assertThat(modes)
          .as("rights to read or write that only Barge's %s has, after %s", name, line)
          .isZero();
    }
  }

  /** All but the times and modes that were not asked for, which Barge takes from the source. */
  private Map<String, String> describe(String top, String letters, boolean withRoot)
      throws IOException {
    Map<String, String> found = new TreeMap<>();
    if (!tree.files.exists(tree.path(top))) {
      return found;
    }
    for (String name : tree.describe(top).keySet()) {
      FileStatus status = tree.status(top + name);
      boolean preserved = withRoot || !name.isEmpty() || status.isFile();
      Map<String, String> xattrs = new TreeMap<>();
      tree.files
          .getXAttrs(status.getPath())
          .forEach((key, value) -> xattrs.put(key, new String(value, UTF_8)));
      found.put(
          name,
          List.of(
                  status.isFile() ? Site.describe(tree.directory.read(top + name)) : "directory",
                  status.getOwner(),
                  status.getGroup(),
                  status.getReplication(),
                  status.getBlockSize(),
                  xattrs,
                  tree.files.getAclStatus(status.getPath()).getEntries(),
                  preserved && letters.matches(".*[pa].*") ? status.getPermission() : "",
                  preserved && letters.contains("t") ? status.getModificationTime() : "")
              .toString());
    }
    return found;
  }

  private Set<String> leaves(String top) throws IOException {
    Set<String> names = new TreeSet<>();
    describe(top, "", false).keySet().forEach(name -> names.add("D" + name));
    names.removeIf(name -> names.stream().anyMatch(other -> other.startsWith(name + "/")));
    return names;
  }

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource({
    "@f, absent, D, D",
    "@f, file, D, D",
    "@f, directory, D/f, D/f",
    "@a/, absent, D/empty D/x, D/empty D/x",
    "@a, directory, D/a/empty D/a/x, D/empty D/x",
    "@a @b, absent, D/a/empty D/a/x D/b/y, D/empty D/x D/y",
    "@[ab], directory, D/a/empty D/a/x D/b/y, D/empty D/x D/y",
    "@f @g, absent, D/f D/g, D/f D/g",
    "@b* @f, directory, D/b/y D/f, D/f D/y",
    "@b*, absent, D/y, D/y",
    "@a, file, D, D",
    "@f @g, file, D, D"
  })
  void placement(String sources, String target, String plain, String updating) throws IOException {
    make("f", "g", "a/x", "a/empty/", "b/y");
    for (String option : List.of("", sources.length() % 2 == 0 ? "-update " : "-overwrite ")) {
      tree.files.delete(tree.path(REAL), true);
      tree.files.delete(tree.path(OURS), true);
      if (!target.equals("absent")) {
        inBoth(target.equals("file") ? "" : "/", "old");
      }
      assertAlike(option + sources, "", false);
      assertThat(leaves(OURS))
          .containsExactly((option.isEmpty() ? plain : updating).split(" ", -1));
    }
  }

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource({
    "-update @a, directory",
    "-update -updateRoot @a, directory",
    "-overwrite @a @b @f, directory",
    "-update -filters FILTERS @a, directory",
    "@a, absent",
    "@a @f, directory",
    "@f, absent"
  })
  void trackedListings(String line, String target) throws IOException {
    // A directory sorts before "d-1" in these listings, and after it in Barge's own.
    make("f", "a/d/x", "a/d-1", "a/d.e/y", "a/é", "a/empty/", "a/secret", "b/" + "long".repeat(40));
    if (target.equals("directory")) {
      inBoth("/stale/z", "old");
    }
    String words = line.replace("FILTERS", scratch.resolve(save("filters", ".*secret\n")) + "");
    // DistCp can write them only to its staging file system, which here is the local one.
    String theirs = "file://" + scratch + "/track/";

    assertThat(real("-xtrack " + theirs + " " + words)).isZero();
    ours("-xtrack @our-track " + words).exits(0);

    assertThat(tracked(tree.uri("our-track/source_sorted.seq"), true))
        .isNotEmpty()
        .isEqualTo(tracked(theirs + "source_sorted.seq", true));
    assertThat(tracked(tree.uri("our-track/target_sorted.seq"), false))
        .isEqualTo(
            tracked(theirs + "target_sorted.seq", false).stream()
                .map(row -> row.replace(REAL, OURS))
                .toList());
  }

  @Test
  void aLongListingOfABucketHasTheDirectoriesThatItsKeysImply() throws IOException {
    make("a/x");
    Site bucket = bucket().with("D/old/deep/", serialNames("f", 1001));

    barge()
        .run(command("distcp", "-update", "-xtrack", tree.uri("t"), tree.uri("a"), bucket.uri("D")))
        .exits(0);

    assertThat(tracked(tree.uri("t/target_sorted.seq"), false))
        .map(row -> row.split(" ", -1)[1])
        .hasSize(1004)
        .startsWith("/old", "/old/deep", "/old/deep/f0000")
        .endsWith("/old/deep/f1000", "/x");
  }

  /** Every field but the access time, which Barge leaves out, and a copy's own time. */
  private List<String> tracked(String file, boolean withTimes) throws IOException {
    List<String> rows = new ArrayList<>();
    Path path = new Path(file);
    // The reader wants some class for the values, though they are read here as bytes.
    WritableName.addName(BytesWritable.class, "org.apache.hadoop.tools.CopyListingFileStatus");
    try (SequenceFile.Reader reader =
        new SequenceFile.Reader(tree.files.getConf(), SequenceFile.Reader.file(path))) {
      SequenceFile.ValueBytes value = reader.createValueBytes();
      DataOutputBuffer bytes = new DataOutputBuffer();
      while (reader.nextRaw(bytes.reset(), value) >= 0) {
        value.writeUncompressedBytes(bytes);
        DataInputStream in =
            new DataInputStream(new ByteArrayInputStream(bytes.getData(), 0, bytes.getLength()));
        String names = Text.readString(in) + " " + Text.readString(in);
        String sizes = HexFormat.of().formatHex(in.readNBytes(19));
        long modified = in.readLong();
        in.skipNBytes(Long.BYTES);
        String rest = HexFormat.of().formatHex(in.readAllBytes());
        rows.add(
            List.of(reader.getValueClassName(), names, sizes, withTimes ? modified : 0, rest) + "");
      }
    }
    return rows;
  }

  @Test
  void bothRefuseTheSameCommands() throws IOException {
    make("a/x", "b/x", "f");
    inBoth("/", "");
    for (String line :
        List.of(
            "-update -overwrite @a",
            "-update -atomic @a",
            "-delete @a",
            "-append @a",
            "-update -append -skipcrccheck @a",
            "-diff s1 s2 @a",
            "-update -delete -diff s1 s2 @a",
            "-update -diff s1 s2 -rdiff s2 s1 @a",
            "-tmp @t @a",
            "-v @a",
            "-f @f @a",
            "-atomic @a",
            "-m many @a",
            "-bandwidth fast @a",
            "-pz @a",
            "@missing",
            "@a @none*",
            "-Update @a",
            "/.reserved/raw" + tree.directory.root() + "/a")) {
      assertThat(real(line)).as(line).isEqualTo(255);
      ours(line).exits(255);
    }
    assertThat(real("-update @a @b")).isEqualTo(254);
    assertThat(ours("-update @a @b").exits(254).err()).contains("a/x", "b/x");
    assertThat(leaves(OURS)).containsExactly("D");
    inBoth("/x/", "");
    assertThat(real("-update @a")).isEqualTo(25);
    ours("-update @a").exits(25);
  }

  @Test
  void aSnapshotDifferenceIsAppliedAndUndone() throws IOException {
    make("a/kept", "a/gone", "a/renamed/x");
    inBoth("/own", "only the target has this");
    inBoth("/own[*]/x", "and this");
    assertAlike("-update @a", "", false);
    snapshot("s1", "a", REAL, OURS);
    tree.files.delete(tree.path("a/gone"), false);
    tree.files.rename(tree.path("a/renamed"), tree.path("a/moved"));
    make("a/new");
    snapshot("s2", "a");
    make("a/too-late");

    assertAlike("-update -diff s1 s2 @a", "", false);
    assertThat(leaves(OURS)).containsExactly("D/kept", "D/moved/x", "D/new", "D/own", "D/own[*]/x");
    // The target is no longer as in s1.
    assertAlike("-update -diff s1 s2 @a", "", false);

    inBoth("/later", "made after the older snapshot");
    snapshot("s2", REAL, OURS);
    assertAlike("-update -rdiff s2 s1 @a", "", false);
    assertThat(leaves(OURS))
        .containsExactly("D/gone", "D/kept", "D/own", "D/own[*]/x", "D/renamed/x");

    // DistCp would rename it back, and no source has it.
    tree.files.rename(tree.path(OURS + "/own[*]/x"), tree.path(OURS + "/y"));
    snapshot("s3", OURS);
    assertThat(ours("-update -rdiff s3 s1 @a").exits(25).err()).contains("own[*]/x");
    assertThat(leaves(OURS)).contains("D/y");
  }

  private void snapshot(String name, String... directories) throws IOException {
    for (String directory : directories) {
      tree.files.allowSnapshot(tree.path(directory));
      tree.files.createSnapshot(tree.path(directory), name);
    }
  }

  @Test
  void aStaleFileIsLeftByBothButOnlyBargeSaysSo() throws IOException {
    make("a/x", "a/y");
    inBoth("/a/x", "old");

    assertThat(real("@a")).isZero();
    assertThat(ours("@a").exits(25).err()).contains("D/a/x: differs from its source");
    assertThat(describe(OURS, "", false)).isEqualTo(describe(REAL, "", false));
  }

  @Test
  void onlyBargeSparesWhatIsFilteredOutOrAllWhenTheSourceIsEmpty() throws IOException {
    make("a/x", "a/secret", "b/y", "empty/");
    inBoth("/secret", "old");
    inBoth("/surplus", "old");
    String filters = scratch.resolve(save("filters", ".*/a/secret\n")).toString();

    assertThat(real("-update -delete -filters " + filters + " @a @b")).isZero();
    ours("-update -delete -filters " + filters + " @a @b").exits(0);
    assertThat(leaves(REAL)).containsExactly("D/x", "D/y");
    assertThat(leaves(OURS)).containsExactly("D/secret", "D/x", "D/y");

    assertThat(ours("-update -delete @empty").exits(255).err()).contains("--allow-empty-source");
    assertThat(leaves(OURS)).hasSize(3);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("barge.distcp.rounds", 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomTreesAndOptions(int seed) throws IOException {
    DistCpRound round = new DistCpRound(seed, tree, List.of(REAL, OURS), scratch);
    assertAlike(round.line(), round.letters(), round.preservesRoot());
  }
}
