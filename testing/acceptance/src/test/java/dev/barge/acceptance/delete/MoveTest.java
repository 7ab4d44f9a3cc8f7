package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MoveTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("roundOfStores")
  void theContentsMoveAndTheSourceDirectoryStays(Site.Type from, Site.Type to) throws IOException {
    Site source =
        site(from)
            .with(
                "src/", "src/a", "src/d/", "src/d/e/b", "src/d/_SUCCESS", "src/hollow/", "src2/a");
    Map<String, String> moved = source.tree("src/");
    Site target = site(to);
    Run run = mv(source.uri("src"), target.uri("dst"));
    assertCounts(run, 3, 0, 0);
    assertDeleted(run, 3);
    assertThat(source.leaves("")).containsOnly("src/", "src2/a");
    assertThat(target.tree("dst/")).isEqualTo(moved);

    assertCounts(mv(source.uri("src"), target.uri("dst")), 0, 0, 0);
    assertThat(target.tree("dst/")).isEqualTo(moved);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void markersOfOlderClientsMoveToo(Site.Type type) throws IOException {
    Site source = bucket().with("old/f", "bare/f");
    for (String marker : List.of("old_$folder$", "lone_$folder$", "bare")) {
      source.put(marker, "");
    }
    Site target = site(type);
    mv(source.uri(""), target.uri("")).exits(0);
    assertThat(source.names()).isEmpty();
    assertThat(target.leaves(""))
        .contains("old/f", "bare/f")
        .anyMatch(name -> name.startsWith("lone"));
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void onlyVerifiedCopiesLoseTheirSource(Site.Type type) throws IOException {
    Site source = site(type).with("", serialNames("f", 8)).with("edited", "refused");
    Site target = bucket();
    FaultRule refusal = refuseUpload("refused");
    duringUpload("edited", request -> source.put("edited", "EDITED"));
    assertDeleted(mv(source.uri(""), target.uri("")).exits(1), 8);
    assertThat(source.tree(""))
        .containsOnly(entry("edited", "EDITED"), entry("refused", "refused"));

    refusal.remove();
    assertDeleted(mv(source.uri(""), target.uri("")).exits(0), 2);
    assertThat(source.names()).isEmpty();
    assertThat(target.tree("")).hasSize(10).containsEntry("edited", "EDITED");
  }

  @ParameterizedTest
  @CsvSource({"dir,--into=false", "dir,--into", "dir/a,--into=false", "dir/*,--into=false"})
  void aSourceThatWentAwayUnmovedIsNotTakenForMoved(String name, String into) throws Exception {
    LocalSite source = local();
    source.with("dir/a");
    Site target = bucket();
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .where(request -> request.key().endsWith("a"))
        .inject(Fault.accessDenied());
    mv(into, source.uri(name), target.uri("")).exits(1);
    source.shell("mv dir unmounted");

    assertThat(mv(into, source.uri(name), target.uri("")).exits(2).err()).contains("no such file");
  }

  @ParameterizedTest
  @CsvSource({"1", "20"})
  void aKeyThatIsRewrittenWhileItsDeleteIsRetriedStays(int files) throws IOException {
    Site source = bucket().with("", serialNames("f", files));
    fake().faults().on(DELETE_OBJECT, Operation.DELETE_OBJECTS).times(1).inject(Fault.slowDown());
    fake()
        .faults()
        .on(DELETE_OBJECT, Operation.DELETE_OBJECTS)
        .times(1)
        .inject(Fault.before(request -> source.put("f0000", "newer")));

    assertDeleted(mv(source.uri(""), local().uri("")).exits(1), files - 1);

    assertThat(source.tree("")).containsOnly(entry("f0000", "newer"));
  }

  @Test
  void aSourceStaysIfItsCopyIsReplacedMeanwhile() throws IOException {
    Site source = local().with("data", "_SUCCESS");
    Site target = bucket();
    duringUpload("_SUCCESS", request -> target.put("data", "DATA"));
    assertThat(mv(source.uri(""), target.uri("")).exits(1).err()).contains("not deleted");
    assertThat(source.names()).containsOnly("data");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void filesThatAreKeptOrLeftOutKeepTheirSources(Site.Type type) throws IOException {
    Site source = site(type).with("new", "d/equal", "d/other", "e/x.log");
    Site target = site(type).with("d/equal");
    target.put("d/other", "D/OTHER");
    Run run = mv("--no-clobber", "--exclude=*.log", source.uri(""), target.uri(""));
    assertCounts(run, 1, 2, 0);
    assertThat(source.leaves("")).containsOnly("d/equal", "d/other", "e/x.log");
    assertThat(target.tree("")).containsEntry("d/other", "D/OTHER");
  }

  @Test
  void anEqualCopyIsNotSentAgainAndLosesItsSource() throws IOException {
    Site source = hdfs().with("a");
    Site target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    assertCounts(mv(source.uri(""), target.uri("")), 0, 1, 0);
    assertThat(source.names()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"text,true", "text,false", "'',true", "'',false"})
  void aFileThatIsOpenForAppendStays(String content, boolean targetHasIt) throws IOException {
    HdfsSite source = hdfs();
    source.with("closed").put("open", content);
    Site target = bucket();
    if (targetHasIt) {
      target.put("open", content);
    }
    var path = new org.apache.hadoop.fs.Path(source.absolute("open"));
    try (OutputStream writer = Servers.hdfs().fileSystem().append(path)) {
      assertDeleted(mv(source.uri(""), target.uri("")).exits(1), 1);
      writer.write('!');
    }
    assertThat(source.tree("")).containsOnly(entry("open", content + "!"));
  }

  @Test
  void severalNamesOfOneFileAllMove() throws Exception {
    LocalSite source = local();
    source.with("f");
    source.shell("for i in $(seq 100); do ln f link$i; done");
    Site target = bucket();
    assertDeleted(mv(source.uri(""), target.uri("")).exits(0), 101);
    assertThat(source.names()).isEmpty();
    assertThat(target.names()).hasSize(101);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void severalSourcesAndGlobsMoveOnlyWhatTheyName(Site.Type type) throws IOException {
    Site source = site(type).with("file", "dir/a", "g/x.csv", "g/y.txt", "g/void/", "other");
    Site second = local().with("far");
    Site target = local();
    Run run =
        mv(
            source.uri("file"),
            source.uri("dir"),
            source.uri("g/*.csv"),
            second.uri("far"),
            target.uri(""));
    assertDeleted(run.exits(0), 4);
    assertThat(source.leaves("")).containsOnly("g/y.txt", "g/void/", "other");
    assertThat(second.names()).isEmpty();
    assertThat(target.leaves("")).containsOnly("file", "dir/a", "x.csv", "far");
  }

  @Test
  void aRerunGoesOnThoughSomeSourcesAreGone() throws IOException {
    Site source = local().with("file", "g/x.csv", "dir/a");
    Site target = bucket();
    String[] operands = {
      source.uri("file"), source.uri("g/*.csv"), source.uri("dir"), target.uri("dst")
    };
    FaultRule refusal = refuseUpload("dst/dir/a");
    assertCounts(mv(operands), 2, 0, 1);
    refusal.remove();
    assertCounts(mv(operands), 1, 0, 0);
    assertThat(target.leaves("dst/")).containsOnly("file", "x.csv", "dir/a");
    assertThat(mv(operands).exits(2).err()).contains("no such file");
  }

  @Test
  void aSourceThatCannotBeDeletedFailsAndIsNotSentAgain() throws IOException {
    Site source = bucket().with("a");
    Site target = local();
    FaultRule refusal = fake().faults().on(DELETE_OBJECT).inject(Fault.accessDenied());
    assertThat(mv(source.uri(""), target.uri("")).exits(1).err())
        .contains(source.uri("a"), "not deleted");
    refusal.remove();
    assertCounts(mv("--only-failed", source.uri(""), target.uri("")), 0, 1, 0);
    assertThat(source.names()).isEmpty();
  }

  @Test
  void aWithheldCommitMarkerKeepsItsSource() throws IOException {
    Site source = hdfs().with("t/_SUCCESS", "t/_delta_log/0.json", "t/bad", "t/good");
    Site target = bucket();
    refuseUpload("t/bad");
    assertDeleted(mv(source.uri(""), target.uri("")).exits(1), 1);
    assertThat(source.leaves("t/")).containsOnly("_SUCCESS", "_delta_log/0.json", "bad");
    assertThat(target.names()).containsOnly("t/good");
  }

  @Test
  void anArchivedSourceStays() throws IOException {
    FakeSite source = bucket();
    source.with("warm");
    fake().put(source.bucket, "cold", Site.noise(9), Map.of("x-amz-storage-class", "GLACIER"));
    Run run = mv(source.uri(""), local().uri(""));
    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).containsIgnoringCase("restore");
    assertThat(source.names()).containsOnly("cold");
  }

  @Test
  void aCopyThatOnlyTheLedgerVouchesForIsSentAgain() throws IOException {
    Site source = local().with("a");
    Site target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    fake().faults().on(Operation.HEAD_OBJECT, Operation.GET_OBJECT).inject(Fault.accessDenied());
    assertCounts(cp(source.uri(""), target.uri("")), 0, 1, 0);
    assertCounts(mv(source.uri(""), target.uri("")), 1, 0, 0);
  }

  @Test
  void oddNamesMoveAndTheirLookalikesStay() throws IOException {
    List<String> moved = List.of("a b", "a%20b", "a*", "a+b", "bell\3", "end ", "line\r\nfeed");
    Site source = bucket().with("", moved).with("ab", "end");
    Site target = hdfs();
    Run run = mv("--exclude=ab", "--exclude=end", source.uri(""), target.uri(""));
    assertDeleted(run.exits(0), moved.size());
    assertThat(source.names()).containsOnly("ab", "end");
    assertThat(target.names()).containsExactlyInAnyOrderElementsOf(moved);
  }
}
