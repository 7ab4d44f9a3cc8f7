package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code --escape-names}. */
@Tag("slow")
class EscapedNamesTest extends SiteFixture {
  private static final String ESCAPE = "--escape-names";

  private static final List<String> ODD =
      List.of(
          "12:30.log",
          "12~3A~30.log",
          "12a",
          "t=1:2/f",
          "t=1:2/empty:/",
          "t=1%3A2/f",
          "a//b",
          "a/./b",
          "a/b",
          "../../x",
          "/etc/x",
          "a/..");

  @ParameterizedTest
  @MethodSource("fileSystems")
  void everyKeyGoesToAFileSystemAndComesBack(Site.Type type) throws IOException {
    Site source = bucket().with("src/", ODD);
    source.put("src/t=1:2/large:", PairFixture.LARGE);
    Site target = site(type);
    Site back = bucket();
    int files = ODD.size();

    assertCounts(cp(ESCAPE, source.uri("src"), target.uri("a/dst")), files, 0, 0);

    assertThat(target.leaves(""))
        .hasSize(files + 1)
        .allMatch(name -> name.startsWith("a/dst/"))
        .contains(
            "a/dst/..~~/..~~/x",
            "a/dst/a/~~/b",
            "a/dst/t=1%3A2/f",
            type == Site.Type.HDFS ? "a/dst/12~3A~30.log" : "a/dst/12:30.log");
    Run again = mirror(ESCAPE, source.uri("src"), target.uri("a/dst"));
    assertCounts(again, 0, files, 0);
    assertDeleted(again, 0);
    assertThat(
            verify(ESCAPE, "--read", source.uri("src"), target.uri("a/dst"))
                .exits(0)
                .count("matched"))
        .isEqualTo(files);
    assertDeleted(mv(ESCAPE, target.uri("a/dst"), back.uri("")).exits(0), files);
    assertThat(back.tree("")).isEqualTo(source.tree("src/"));
  }

  @Test
  void withoutItTheErrorNamesIt() throws IOException {
    Run run = cp(bucket().with("a:b", "n".repeat(256)).uri(""), hdfs().uri("")).exits(1);

    assertThat(run.err()).containsOnlyOnce(ESCAPE);
  }

  @Test
  void aSourceThatIsNamedAsItIsStoredGetsItsNameBack() throws IOException {
    Site source = hdfs().with("a~3A~1", "d~3A~1/f");
    Site target = bucket();

    cp(ESCAPE, source.uri("a~3A~1"), source.uri("d~3A~1"), target.uri("")).exits(0);

    assertThat(target.leaves("")).containsExactly("a:1", "d:1/f");
  }

  @Test
  void anObjectWithBytesAndADirectorysNameIsNeverTakenForAnother() throws IOException {
    FakeSite source = bucket();
    source.with("a", "c");
    fake().put(source.bucket, "a/", new byte[5], Map.of());
    fake().put(source.bucket, "b/", new byte[5], Map.of());
    Site target = local();

    Run plain = cp(source.uri(""), local().uri(""));
    Run escaped = mv(ESCAPE, source.uri(""), target.uri(""));

    assertThat(target.tree("")).isEqualTo(Map.of("c", "c"));
    assertCounts(escaped, 1, 0, 3);
    assertThat(fake().keys(source.bucket)).containsExactly("a", "a/", "b/");
    assertCounts(cp(ESCAPE, source.uri("b/"), target.uri("top")), 0, 0, 1);
    assertThat(plain.exits(1).err() + escaped.err()).doesNotContain(ESCAPE);
  }

  @Test
  void filtersAndMirrorsGoByTheOriginalNames() throws IOException {
    Site target = hdfs();
    cp(ESCAPE, local().with("a:1", "b:1", "c:1/f", "d").uri(""), target.uri("")).exits(0);

    Run run =
        mirror(
            ESCAPE,
            "--exclude=b:*",
            "--max-delete=9",
            local().with("a:1", "b:2").uri(""),
            target.uri(""));

    assertDeleted(run.exits(0), 2);
    assertThat(target.names()).containsExactly("a~3A~1", "b~3A~1");
  }

  @Test
  void aJobWithoutItStillSparesWhatWasMoved() throws IOException {
    Site target = hdfs();
    mv(ESCAPE, local().with("t=1:2/f").uri(""), target.uri("")).exits(0);

    assertDeleted(mirror(local().with("g").uri(""), target.uri("")).exits(0), 0);

    assertThat(target.leaves("")).containsExactly("g", "t=1~3A~2/f");
  }

  @Test
  void aSnapshotsChangesAreRestoredToo() throws IOException {
    HdfsSite source = hdfs();
    source.with("a~3A~1/f");
    Servers.hdfs().fileSystem().allowSnapshot(new org.apache.hadoop.fs.Path(source.uri("")));
    Site target = bucket();
    assertCounts(cp(ESCAPE, "--snapshot", source.uri(""), target.uri("")), 1, 0, 0);
    source.with("a~3A~1/g~3A~");

    assertThat(cp(ESCAPE, "--snapshot", source.uri(""), target.uri("")).exits(0).count("copied"))
        .isOne();

    assertThat(target.leaves("")).containsExactly("a:1/f", "a:1/g:");
  }

  @Test
  void theServerStillCopiesBetweenBuckets() throws IOException {
    Site source = bucket().with("a:b");

    assertThat(cp(ESCAPE, source.uri(""), bucket().uri("")).exits(0).count("bytesSent")).isZero();
  }
}
