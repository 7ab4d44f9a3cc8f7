package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.Listener;
import dev.barge.core.select.Filter;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A slip of the hand does not empty a mirror's target. */
@Tag("slow")
class MassDeletionTest extends SiteFixture {
  private static void remove(LocalSite site, List<String> names) throws IOException {
    for (String name : names) {
      Files.delete(site.path(name));
    }
  }

  private static void assertHeld(Run run, int files) {
    assertDeleted(run.exits(1), 0);
    assertThat(run.err()).contains("add --max-delete=" + files + ".", "Nothing was deleted");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aSourceThatIsAllButEmptyDeletesNothing(Site.Type type) throws IOException {
    LocalSite source = local();
    source.with("", serialNames("f", 50));
    Site target = site(type);
    String from = source.uri("");
    String to = target.uri("t");
    mirror(from, to).exits(0);
    remove(source, serialNames("f", 50));
    source.with(".keep");

    assertHeld(mirror("--dry-run", from, to), 50);
    Run run = mirror(from, to);
    assertHeld(run, 50);
    assertThat(run.err()).contains("50 of its 50 files", "f0000");
    assertHeld(mirror("--allow-empty-source", from, to), 50);
    assertHeld(mirror("--backup-dir", target.uri("old"), from, to), 50);
    assertThat(target.leaves("t/")).hasSize(51);

    assertDeleted(mirror("--max-delete=unlimited", from, to).exits(0), 50);
  }

  @Test
  void anEmptySourceNeedsOnlyItsOwnOption() throws IOException {
    Site target = local().with("", serialNames("f", 60));
    assertDeleted(mirror("--allow-empty-source", local().uri(""), target.uri("")).exits(0), 60);
  }

  @ParameterizedTest
  @CsvSource({"49,1,0", "50,1,1", "50,49,1", "50,50,0"})
  void overHalfMeansOverHalfAndFewMeansUnderFifty(int going, int staying, int exit)
      throws IOException {
    Site source = local().with("", serialNames("a", staying));
    Site target = local().with("", serialNames("a", staying)).with("", serialNames("z", going));
    assertDeleted(mirror(source.uri(""), target.uri("")).exits(exit), exit == 0 ? going : 0);
  }

  @Test
  void oneGibibyteIsNotFew() throws IOException {
    LocalSite target = local();
    try (RandomAccessFile sparse = new RandomAccessFile(target.path("large").toFile(), "rw")) {
      sparse.setLength(1L << 30);
    }
    assertHeld(mirror(local().with("a").uri(""), target.uri("")), 1);
  }

  @Test
  void manySmallCopiesMayGoButNotFilesThatOthersWrote() throws IOException {
    LocalSite source = local();
    source.with("", serialNames("f", 60)).put("large", Site.noise(10_000));
    Site own = local();
    Site edited = local();
    mirror(source.uri(""), own.uri("")).exits(0);
    mirror(source.uri(""), edited.uri("")).exits(0);
    remove(source, serialNames("f", 60));
    for (String name : serialNames("f", 31)) {
      edited.put(name, "edited");
    }

    assertDeleted(mirror(source.uri(""), own.uri("")).exits(0), 60);
    assertHeld(mirror(source.uri(""), edited.uri("")), 60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--skip-trash", "--contents", "--codec=gzip", "--compact=100B"})
  void aWrongSourceCannotMakeTheTargetsFilesLookFew(String option) throws IOException {
    Site source = local();
    for (String name : serialNames("d", 70)) {
      source.put(name + "/a.txt", "a\n");
      source.put(name + "/b.txt", "b\n");
    }
    Site target = bucket().with("", serialNames("others/f", 60));

    for (int run = 0; run < 2; run++) {
      Run held = mirror(option, source.uri(""), target.uri(""));
      assertHeld(held, 60);
      assertThat(held.err()).contains("60 of its 60 files");
    }
    assertHeld(mirror(option, "--dry-run", source.uri(""), target.uri("")), 60);
    assertDeleted(mirror(option, "--max-delete=60", source.uri(""), target.uri("")).exits(0), 60);

    // What the source brought now counts as the target's.
    target.with("", serialNames("others/f", 60));
    assertDeleted(mirror(option, source.uri(""), target.uri("")).exits(0), 60);
  }

  @Test
  void aMergedFileCountsAsItsInputs() throws IOException {
    LocalSite source = local();
    for (String name : serialNames("f", 120)) {
      source.put(name, "row\n".repeat(100));
    }
    String[] line = {"--compact=1MiB", "--codec=gzip", source.uri(""), local().uri("")};
    mirror(line).exits(0);
    remove(source, serialNames("f", 60));
    assertDeleted(mirror(line).exits(0), 60);

    remove(source, serialNames("f", 115).subList(60, 115));
    Run run = mirror(line);
    assertHeld(run, 55);
    assertThat(run.err()).contains("55 of its 60 files");
  }

  @Test
  void theJavaApiHasTheGuards() throws IOException {
    Site target = local().with("keep/k");
    JobBuilder job =
        Job.mirror(local().with("a").uri(""), target.uri(""))
            .filter(Filter.builder().exclude("kep").build())
            .stateDirectory(scratch.resolve("state"));

    try (Execution run = new Execution(job.build(), new Listener() {})) {
      assertThat(run.run().stoppedBy()).hasMessageContaining("kep matched no name");
    }
    assertThat(target.leaves("")).containsOnly("a", "keep/k");
    try (Execution run = new Execution(job.maxDelete(Long.MAX_VALUE).build(), new Listener() {})) {
      assertThat(run.run().succeeded()).isTrue();
    }
    assertThat(target.leaves("")).containsOnly("a");
  }

  @Test
  void whatTheFiltersLeaveOutIsNoPartOfTheTotal() throws IOException {
    Site target = local().with("", serialNames("kept/f", 200)).with("", serialNames("f", 50));
    assertHeld(mirror("--exclude=kept", local().with("a").uri(""), target.uri("")), 50);
  }

  @ParameterizedTest
  @CsvSource({"100,0", "10,1"})
  void aRunOfTheFailuresIsJudgedByTheWholeTarget(int staying, int exit) throws IOException {
    Site source = local().with("bad/f").with("", serialNames("f", staying));
    Site target =
        bucket().with("", serialNames("f", staying)).with("", serialNames("bad/stale", 50));
    var refusal = refuseUpload("bad/f");
    assertDeleted(mirror("--max-delete=50", source.uri(""), target.uri("")).exits(1), 0);
    refusal.remove();

    Run run = mirror("--only-failed", source.uri(""), target.uri("")).exits(exit);

    assertDeleted(run, exit == 0 ? 50 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "--exclude,kep,keep",
    "--exclude,keep/*.x,keep/*",
    "--exclude-regex,^kep/,^keep/",
    "--exclude-uri,.*/kep/.*,.*/keep/.*",
    "--exclude-from,/kep,/keep"
  })
  void aMistypedExcludeCostsNothing(String option, String wrong, String right) throws IOException {
    Site source = local().with("a");
    Site target = bucket().with("keep/k", "stale");
    String typo = valueFor(option, wrong);

    assertHeld(mirror("--dry-run", option, typo, source.uri(""), target.uri("")), 2);
    for (int run = 0; run < 2; run++) {
      Run held = mirror(option, typo, source.uri(""), target.uri(""));
      assertHeld(held, 2);
      assertThat(held.err()).contains(wrong + " matched no name", "keep/k");
    }

    mirror(option, valueFor(option, right), source.uri(""), target.uri("")).exits(0);
    assertThat(target.leaves("")).containsOnly("a", "keep/k");
  }

  private String valueFor(String option, String pattern) throws IOException {
    Path list = scratch.resolve("excludes");
    return option.equals("--exclude-from") ? Files.writeString(list, pattern).toString() : pattern;
  }

  @Test
  void anExcludeIsTrustedIfItMatchesInTheSourceOrHasPassedBefore() throws IOException {
    LocalSite source = local();
    source.with("a", "gone", "tmp/x");
    Site target = local().with("stale");
    String from = source.uri("");
    String to = target.uri("");
    assertDeleted(mirror("--exclude=tmp", "--no-empty-dirs", from, to).exits(0), 1);

    remove(source, List.of("gone"));
    assertDeleted(mirror("--exclude=tmp", "--exclude=*.bak", from, to).exits(0), 1);

    target.with("stale");
    assertDeleted(mirror("--exclude=tmp", "--exclude=*.bak", from, to).exits(0), 1);
  }

  @Test
  void aMirrorWithNothingToDeleteListsTheSourceOnce() throws IOException {
    Site source = bucket().with("", serialNames("f", 60));
    Site target = local();
    mirror("--exclude=*.bak", source.uri(""), target.uri("")).exits(0);
    source.with("new");
    fake().requests().clear();

    mirror("--exclude=*.tmp", "--allow-empty-source", source.uri(""), target.uri("")).exits(0);

    assertThat(fake().requests().of(LIST_OBJECTS))
        .filteredOn(request -> request.parameter("prefix").isEmpty())
        .filteredOn(request -> !request.parameter("max-keys").matches("\\d"))
        .hasSize(1);
  }

  @Test
  void aFileOfExcludesThatHasLostItsLinesDeletesNothing() throws IOException {
    LocalSite site = local();
    site.with("s/f", "d/keep/k").put("excludes", "keep\n");
    String[] line = {"--exclude-from", site.uri("excludes"), site.uri("s"), site.uri("d")};
    mirror(line).exits(0);
    site.put("excludes", "");

    assertThat(mirror(line).exits(1).err()).contains("--exclude-from");

    assertThat(site.leaves("d/")).contains("keep/k");
  }
}
