package dev.barge.acceptance.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What something else has written in the target is replaced only if the command asks for that. */
@Tag("slow")
class OtherWritersTest extends SiteFixture {
  static Stream<Arguments> storesAndSizes() {
    return Stream.of(Site.Type.values())
        .flatMap(type -> Stream.of(10, 17 << 20).map(size -> Arguments.of(type, size)));
  }

  /** The other writer acts after the listing, as the source's first bytes are read. */
  private void duringRead(Fault.Callback step) {
    fake()
        .faults()
        .on(Operation.COPY_OBJECT, Operation.UPLOAD_PART_COPY)
        .inject(Fault.error(501, "NotImplemented"));
    fake().faults().on(Operation.GET_OBJECT).key("s/f").times(1).inject(Fault.before(step));
  }

  @ParameterizedTest
  @MethodSource("storesAndSizes")
  void aFileThatComesAfterTheListingStays(Site.Type to, int size) throws IOException {
    Site source = bucket();
    source.put("s/f", Site.noise(size));
    Site target = site(to);
    for (String line :
        List.of("cp", "cp --immutable", "cp --no-clobber", "cp --overwrite", "mirror", "mv")) {
      String directory = line.replace(" ", "") + "/";
      duringRead(request -> target.put(directory + "f", "theirs"));
      List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
      String command = words.remove(0);
      words.addAll(List.of(source.uri("s"), target.uri(directory)));

      Run run = barge().run(command(command, words.toArray(String[]::new)));

      boolean keeps = line.endsWith("--no-clobber");
      assertCounts(run, 0, keeps ? 1 : 0, keeps ? 0 : 1);
      assertThat(target.tree(directory)).as(line).isEqualTo(Map.of("f", "theirs"));
      assertThat(source.names()).contains("s/f");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anEditThatComesAfterTheListingStaysOrIsBackedUp(Site.Type to) throws IOException {
    Site source = bucket().with("s/f");
    Site target = site(to);
    cp(source.uri("s"), target.uri("t")).exits(0);
    source.put("s/f", "a longer text");
    duringRead(request -> target.put("t/f", "theirs"));

    assertCounts(cp(source.uri("s"), target.uri("t")), 0, 0, 1);
    assertThat(target.tree("t/")).isEqualTo(Map.of("f", "theirs"));

    duringRead(request -> target.put("t/f", "theirs again"));
    assertCounts(cp("--backup-dir", target.uri("old"), source.uri("s"), target.uri("t")), 1, 0, 0);
    assertThat(target.tree("old/")).isEqualTo(Map.of("f", "theirs", "f.~2~", "theirs again"));
  }

  @Test
  void aRecompressedFileIsPublishedOnTheSameCondition() throws IOException {
    Site source = bucket().with("s/f");
    Site target = local();
    duringRead(request -> target.put("f.gz", "theirs"));

    assertCounts(cp("--codec=gzip", source.uri("s"), target.uri("")), 0, 0, 1);

    assertThat(target.bytes("f.gz")).asString(UTF_8).isEqualTo("theirs");
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void anEditedCopyIsAConflictForCpAndIsNamedByMirror(Site.Type from, Site.Type to)
      throws IOException {
    Site source = site(from).with("edited", "both", "still");
    Site target = site(to);
    cp(source.uri(""), target.uri("")).exits(0);
    target.put("edited", "EDITED");
    target.put("both", "theirs");
    source.put("both", "ours");

    for (int i = 0; i < 2; i++) {
      Run run = cp(source.uri(""), target.uri(""));
      assertCounts(run, 0, 1, 2);
      assertThat(run.err()).contains(target.uri("edited") + ": was changed", "--overwrite");
    }
    assertThat(target.tree("")).containsEntry("edited", "EDITED").containsEntry("both", "theirs");

    assertCounts(cp("--overwrite", "--include=both", source.uri(""), target.uri("")), 1, 0, 0);
    Run mirror = mirror(source.uri(""), target.uri(""));
    assertCounts(mirror, 1, 2, 0);
    assertThat(mirror.err()).contains(target.uri("edited") + " was changed");
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aCopyThatOnlyGotOtherAttributesIsNoConflict() throws IOException {
    Site source = hdfs().with("f");
    LocalSite target = local();
    cp(source.uri(""), target.uri("")).exits(0);
    target.setMode("f", "640");
    source.put("f", "newer");

    assertCounts(cp(source.uri(""), target.uri("")), 1, 0, 0);
  }

  @Test
  void aConditionCostsNoRequestInS3() throws IOException {
    Site source = local().with("a");
    Site target = bucket();
    cp(source.uri(""), target.uri("t")).exits(0);
    source.with("b").put("a", "a longer text");
    fake().requests().clear();

    assertCounts(cp(source.uri(""), target.uri("t")), 2, 0, 0);

    assertThat(fake().requests().all())
        .filteredOn(request -> request.key().matches("t/[ab]"))
        .extracting(
            request ->
                request.key()
                    + " "
                    + !request.header("if-match").isEmpty()
                    + " "
                    + request.header("if-none-match"))
        .containsExactlyInAnyOrder("t/a true ", "t/b false *");
  }
}
