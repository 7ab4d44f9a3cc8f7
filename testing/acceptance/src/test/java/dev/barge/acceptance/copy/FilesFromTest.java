package dev.barge.acceptance.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.select.Filter;
import dev.barge.store.Names;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesFromTest extends SiteFixture {
  /** Makes a list too long for look-ups, with names that {@code --exclude=pad} takes out again. */
  private static final List<String> PADDING = numbered("pad/", 1001);

  private static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  private String list(String... names) throws IOException {
    return list(List.of(names));
  }

  private String list(List<String> names) throws IOException {
    return "--files-from=" + Files.write(Files.createTempFile(scratch, "list", ""), names);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void namesAreLiteralAndAMissingOneFailsAlone(Site.Type type) throws IOException {
    Site site =
        site(type).with("src/", List.of("a*", "ab", "[x]", "x", "{a,b}", "a\\b", "d/e/f", "d.bak"));
    String list =
        list("a*", "./[x]", "{a,b}", "a\\b", "d", site.uri("src/d.bak"), "ab ", "d/no", "a*/no");
    Run run = cp(list, site.uri("src"), site.uri("dst"));
    assertCounts(run, 6, 0, 3);
    assertThat(run.err()).contains("src/d/no: is in the list", "ends in a space");
    assertThat(site.leaves("dst/")).containsOnly("a*", "[x]", "{a,b}", "a\\b", "d/e/f", "d.bak");
    assertCounts(cp(list, site.uri("src"), site.uri("dst")), 0, 6, 3);
  }

  @ParameterizedTest
  @MethodSource("stores")
  @Tag("slow")
  void shortAndLongListsAgreeWithAModel(Site.Type type) throws IOException {
    List<String> files = List.of("a/a/a", "a/a/b", "a/a.b", "a/b", "a.b/a", "a-", "b", "b.b");
    List<String> candidates = new ArrayList<>(files);
    candidates.addAll(List.of("a", "a/", "a/a", "a.b", "b/", "b/a", "a/a/c", "a.", "c/a", "a//b"));
    Site source = site(type).with("", files);
    Random random = new Random(1);
    for (int round = 0; round < 24; round++) {
      List<String> names = new ArrayList<>(candidates);
      names.removeIf(name -> random.nextInt(4) > 0);
      List<String> expected =
          files.stream().filter(file -> names.stream().anyMatch(n -> brings(n, file))).toList();
      long missing =
          names.stream().filter(n -> files.stream().noneMatch(file -> brings(n, file))).count();
      if (round % 3 == 0) {
        names.addAll(PADDING);
      }
      Site target = local();
      String rule = round % 3 == 2 ? "--into=false" : "--exclude=pad";
      assertCounts(
          cp(list(names), rule, source.uri(""), target.uri("")), expected.size(), 0, missing);
      assertThat(target.leaves("")).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static boolean brings(String listed, String file) {
    return file.equals(listed) || file.startsWith(Names.asDirectory(listed));
  }

  @Test
  void aShortListListsNoBigPrefixAndALongOneLooksUpNoName() throws IOException {
    List<String> names = numbered("big/f", 1500);
    Site site = bucket().with("src/", names).with("src/other/", numbered("f", 1500));
    fake().pageSize(100);
    assertCounts(cp(list("big/f777", "other/f888"), site.uri("src"), local().uri("")), 2, 0, 0);
    assertThat(fake().requests().count(Operation.LIST_OBJECTS)).isLessThanOrEqualTo(5);
    fake().requests().clear();
    assertCounts(cp("--dry-run", list(names), site.uri("src"), local().uri("")), 1500, 0, 0);
    assertThat(fake().requests().count()).isLessThanOrEqualTo(17);
  }

  @Test
  void aNameInABucketBringsBothItsObjectAndItsDirectory() throws IOException {
    Site site = bucket().with("src/p", "src/p/q", "src/a//b", "src/a/b");
    assertCounts(cp(list("p", "a//b"), site.uri("src"), site.uri("dst")), 3, 0, 0);
    assertThat(site.leaves("dst/")).containsOnly("p", "p/q", "a//b");
  }

  @Test
  void noLinkOnTheWayIsFollowedOnEitherSide() throws IOException {
    Site site = local().with("src/out/f", "dst/", "elsewhere/g");
    Path root = Path.of(site.uri("src").replaceFirst("^file://", "")).getParent();
    Files.createSymbolicLink(root.resolve("src/in"), root.resolve("elsewhere"));
    Files.createSymbolicLink(root.resolve("dst/out"), root.resolve("elsewhere"));
    assertCounts(cp(list("in/g", "out/f"), site.uri("src"), site.uri("dst")), 0, 0, 2);
    assertThat(root.resolve("elsewhere/f")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--files-from", "--files-from0", "--include-from"})
  void anEmptyFileSelectsNothing(String option) throws IOException {
    String empty = Files.createFile(scratch.resolve("empty")).toString();
    assertCounts(cp(option, empty, local().with("a", "d/b").uri(""), local().uri("")), 0, 0, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/elsewhere/a", "../a", "s3://other/a"})
  void refusesANameOutsideTheSource(String name) throws IOException {
    assertThat(cp(list("a", name), local().with("a").uri(""), local().uri("")).exits(2).err())
        .contains("line 2: " + name + " is not under the source");
  }

  @Test
  void needsOneSourceDirectory() throws IOException {
    Site site = local().with("src/a");
    assertThat(cp(list("a"), site.uri("src/*"), site.uri("dst")).exits(2).err())
        .contains("needs one source directory");
  }

  @Test
  void readsNulSeparatedNamesFromStandardInput() throws IOException {
    Site site = local().with("src/a\nb", "src/a");
    Barge.Started started =
        barge().start(command("cp", "--files-from0", "-", site.uri("src"), site.uri("dst")));
    try (OutputStream input = started.process().getOutputStream()) {
      input.write("./a\nb\0".getBytes(UTF_8));
    }
    assertCounts(started.await(), 1, 0, 0);
    assertThat(site.leaves("dst/")).containsOnly("a\nb");
  }

  @Test
  void aNarrowedFilterMissesNothing() throws IOException {
    Site site = local().with("one/d/a", "one/d/b", "one/e/c", "two/f", "three/g");
    Job job =
        Job.copy(List.of(site.uri("one"), site.uri("two"), site.uri("three")), site.uri("dst"))
            .filter(Filter.ALL.narrowedTo(List.of("one/d/a", "one/e/", "one/gone", "two/")))
            .stateDirectory(scratch.resolve("state"))
            .build();
    try (Execution execution = new Execution(job, new Listener() {})) {
      assertThat(execution.run().succeeded()).isTrue();
    }
    assertThat(site.leaves("dst/")).containsOnly("one/d/a", "one/e/c", "two/f");
  }
}
