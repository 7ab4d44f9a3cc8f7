package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Two names for one place must never cost a file. */
@Tag("slow")
class OverlapTest extends SiteFixture {
  private static final List<List<String>> OVERLAPS =
      List.of(
          List.of("d", "d"),
          List.of("d", "d/sub"),
          List.of("d", "d/new/deeper"),
          List.of("d/sub", "d"));

  @ParameterizedTest
  @MethodSource("stores")
  void anotherSpellingIsRefused(Site.Type type) throws IOException {
    Site site = site(type).with("d/a", "d/sub/b");
    String respelled =
        site instanceof BucketSite
            ? site.uri("d/").replace("s3:", "s3a:")
            : site.uri("d/sub/.././");
    assertRefused(site, "mv", site.uri("d"), respelled);
    assertRefused(site, "mv", site.uri("d/a"), respelled);
    for (List<String> pair : OVERLAPS) {
      assertRefused(site, "mirror", site.uri(pair.get(0)), site.uri(pair.get(1)));
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aFileNamedLikeADirectoryOfTheTargetIsNoObstacle(Site.Type type) throws IOException {
    Site source = site(type).with("app/app", "app/x");
    for (String directory : List.of("app", "x/y/app", "x/y")) {
      Site target = bucket();
      assertCounts(mirror(source.uri("app"), target.uri(directory)), 2, 0, 0);
    }
    assertDeleted(mv(source.uri("app"), bucket().uri("app")).exits(0), 2);
  }

  @Test
  void aLoopOfLinksNamedLikeTheTargetFailsAlone() throws IOException {
    LocalSite source = local();
    source.with("d/f");
    Files.createSymbolicLink(source.path("d/app"), Path.of("app"));

    assertCounts(mirror(source.uri("d"), bucket().uri("app")), 1, 0, 1);
  }

  @Test
  void aSymbolicLinkIsSeenThrough() throws IOException {
    LocalSite site = local();
    site.with("d/a", "d/sub/b");
    Path link = Files.createSymbolicLink(scratch.resolve("link"), site.path(""));
    for (List<String> pair : OVERLAPS) {
      assertRefused(site, "mirror", site.uri(pair.get(0)), link + "/" + pair.get(1));
      assertRefused(site, "mirror", link + "/" + pair.get(0), site.uri(pair.get(1)));
    }
    assertRefused(site, "mv", site.uri("d"), link + "/d");
    assertRefused(site, "mv", link + "/d/a", site.uri("d/a"));
    assertRefused(site, "mv", link + "/d", site.uri("d/sub"));
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "FAKE", "MINIO"})
  void anotherNameForTheServerIsFoundOut(Site.Type type) throws IOException {
    Site site = site(type).with("d/a", "d/sub/b");
    for (List<String> pair : OVERLAPS) {
      assertRefused(site, "mirror", aliased(site, pair.get(0), pair.get(1)));
      assertRefused(site, "mv", aliased(site, pair.get(0), pair.get(1)));
    }
    assertRefused(site, "mv", aliased(site, "d/a", "d/a"));
    assertRefused(site, "mv", aliased(site, "d/*", "d"));

    assertDeleted(mv(aliased(site, "d", "d2")).exits(0), 2);
    assertThat(site.leaves("d2/")).containsOnly("a", "sub/b");
  }

  @Test
  void aSourceThatMayNotLookAboveItselfIsStillFoundInTheTarget() throws IOException {
    Site site = bucket().with("d/sub/b", "other/sub/stale");
    fake()
        .faults()
        .on(Operation.LIST_OBJECTS, Operation.HEAD_OBJECT)
        .where(
            request ->
                request.header("host").startsWith("127.0.0.1")
                    && !(request.key() + request.parameter("prefix")).startsWith("d/sub"))
        .inject(Fault.accessDenied());
    assertRefused(site, "mirror", aliased(site, "d/sub", "d"));

    assertDeleted(mirror(aliased(site, "d/sub", "other")).exits(0), 1);
    assertThat(site.names()).containsOnly("d/sub/b", "other/b");
  }

  @Test
  void aTargetThatTakesNoProbeLosesNothing() throws IOException {
    Site source = local().with("a");
    Site target = bucket().with("a", "stale");
    fake().faults().on(PUT_OBJECT).inject(Fault.accessDenied());
    assertRefused(target, "mirror", source.uri(""), target.uri(""));
    assertRefused(source, "mv", source.uri(""), target.uri(""));
  }

  @Test
  void aSourceThatIsHardLinkedToItsCopyStays() throws Exception {
    LocalSite site = local();
    site.with("src/linked", "src/plain", "dst/");
    site.shell("ln src/linked dst/linked");
    assertThat(mv(site.uri("src"), site.uri("dst")).exits(1).err()).contains("hard link");
    assertThat(site.leaves("")).containsOnly("src/linked", "dst/linked", "dst/plain");
  }

  /** The operands, with the target's server called localhost and the source's 127.0.0.1. */
  private static String[] aliased(Site site, String from, String to) {
    Stream<String> settings =
        site.settings().entrySet().stream().map(setting -> "--dst-conf=" + setting);
    return Stream.concat(
            Stream.of(site.uri(from)),
            Stream.concat(Stream.of(site.uri(to)), settings)
                .map(word -> word.replace("127.0.0.1", "localhost")))
        .toArray(String[]::new);
  }

  private void assertRefused(Site site, String name, String... arguments) throws IOException {
    Map<String, String> before = site.tree("");
    assertThat(barge().run(command(name, arguments)).exits(2).err())
        .containsPattern("Choose another target|not the source");
    assertThat(site.tree("")).isEqualTo(before);
  }
}
