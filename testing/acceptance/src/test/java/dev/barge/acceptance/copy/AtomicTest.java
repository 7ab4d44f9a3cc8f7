package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.Subtree;
import dev.barge.store.Names;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A tree that is published with one rename, or not at all. */
class AtomicTest extends SiteFixture {
  private FaultRule refuseRead(String key) {
    return fake().faults().on(Operation.GET_OBJECT).key(key).inject(Fault.accessDenied());
  }

  private void duringRead(String key, Fault.Callback step) {
    fake().faults().on(Operation.GET_OBJECT).key(key).times(1).inject(Fault.before(step));
  }

  private static void assertOnlyHidden(Site target) throws IOException {
    assertThat(target.names()).isNotEmpty().allMatch(name -> name.startsWith(".barge-"));
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aFailurePublishesNothingAndTheNextRunGoesOnFromTheSourceAsItIsThen(Site.Type type)
      throws IOException {
    FakeSite source = bucket();
    source.with("s/kept", "s/bad", "s/d/dropped", "s/e/f", "s/x.tmp", "s/a-rather-long-name");
    Site target = site(type);
    FaultRule refusal = refuseRead("s/bad");

    Run failed = cp("--atomic", source.uri("s"), target.uri("t")).exits(1);

    assertThat(failed.err()).contains("Nothing was published");
    assertOnlyHidden(target);
    assertThat(ls("-R", target.uri("")).exits(0).out()).isEmpty();

    refusal.remove();
    fake().delete(source.bucket, "s/d/dropped");
    fake().delete(source.bucket, "s/e/f");
    source.with("s/e");
    Run run =
        cp("--atomic", "-v", "--exclude=*.tmp", "--max-size=10", source.uri("s"), target.uri("t"));

    assertCounts(run, 2, 1, 0);
    assertThat(List.of(run.count("deleted"), run.count("onlyInTarget"))).containsOnly(0L);
    assertThat(run.err()).contains(target.uri("t/bad")).doesNotContain(".barge-");
    assertThat(target.names()).containsExactlyInAnyOrder("t/", "t/bad", "t/e", "t/kept");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aMoveDeletesOnlyAfterTheRename(Site.Type type) throws IOException {
    Site source = bucket().with("s/a", "s/bad", "s/d/c");
    var before = source.tree("s/");
    Site target = site(type);
    FaultRule refusal = refuseRead("s/bad");
    mv("--atomic", source.uri("s"), target.uri("t")).exits(1);
    assertThat(source.tree("s/")).isEqualTo(before);
    refusal.remove();
    List<Object> seen = new CopyOnWriteArrayList<>();
    fake()
        .faults()
        .on(Operation.DELETE_OBJECT, Operation.DELETE_OBJECTS)
        .inject(
            Fault.before(
                request -> {
                  var tree = target.tree("t/");
                  tree.keySet().removeIf(Names::isOfLocks);
                  seen.add(tree);
                }));

    Run run = mv("--atomic", source.uri("s"), target.uri("t"));

    assertCounts(run, 1, 2, 0);
    assertDeleted(run, 3);
    assertThat(seen).containsOnly(before);
    assertThat(source.names()).isEmpty();
  }

  @Test
  void aMoveThatStopsAfterTheRenameGoesOnAndAddsNothingToTheTree() throws IOException {
    Site source = bucket().with("s/a", "s/b");
    Site target = local();
    FaultRule refusal =
        fake()
            .faults()
            .on(Operation.DELETE_OBJECT, Operation.DELETE_OBJECTS)
            .inject(Fault.accessDenied());
    mv("--atomic", source.uri("s"), target.uri("t")).exits(1);
    refusal.remove();
    source.with("s/late");

    Run run = mv("--atomic", source.uri("s"), target.uri("t")).exits(1);

    assertThat(run.err()).contains("late: is not in the tree that was published");
    assertThat(source.names()).containsExactly("s/late");
    assertThat(target.leaves("")).containsExactly("t/a", "t/b");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aTargetThatAppearsMeanwhileIsLeftAloneAndTheTreeCanBeAbandoned(Site.Type type)
      throws IOException {
    Site source = bucket().with("s/a", "s/d/b");
    Site target = site(type);
    duringRead("s/a", request -> target.makeDirectory("t"));

    Run run = cp("--atomic", source.uri("s"), target.uri("t")).exits(1);

    assertThat(run.err()).contains("was made by something else").doesNotContain("Not every file");
    assertThat(cp("--atomic", source.uri("s"), target.uri("t")).exits(2).err()).contains("exists");
    barge().run(command("jobs", run.json().get("job").asText(), "--abandon")).exits(0);
    assertThat(target.names()).containsExactly("t/");
    cp("--atomic", source.uri("s"), target.uri("t")).exits(2);
  }

  @Test
  void theFailuresOfAHiddenTreeAreNotCopiedAloneToTheTarget() throws IOException {
    Site source = bucket().with("s/a", "s/bad");
    Site target = local();
    FaultRule refusal = refuseRead("s/bad");
    Run failed = cp("--atomic", source.uri("s"), target.uri("t")).exits(1);
    refusal.remove();

    assertThat(cp("--only-failed", source.uri("s"), target.uri("t")).exits(2).err())
        .contains("had --atomic");
    barge().run(command("jobs", failed.json().get("job").asText(), "--abandon")).exits(0);
    cp("--only-failed", source.uri("s"), target.uri("t")).exits(2);

    assertThat(target.names()).isEmpty();
  }

  @Test
  void aTreeInAnotherDirectoryIsClosedToOthersUntilItIsPublishedOrAbandoned() throws IOException {
    Site source = bucket().with("s/a", "s/bad");
    LocalSite target = local();
    LocalSite shared = local();
    String[] line = {
      "--atomic", "--atomic-dir=" + shared.uri(""), source.uri("s"), target.uri("t")
    };
    FaultRule refusal = refuseRead("s/bad");
    Run failed = cp(line).exits(1);

    assertThat(shared.mode(shared.names().get(0))).isEqualTo("700");
    barge().run(command("jobs", failed.json().get("job").asText(), "--abandon")).exits(0);
    assertThat(shared.names()).isEmpty();

    cp(line).exits(1);
    refusal.remove();
    assertCounts(cp(line), 1, 1, 0);
    assertThat(shared.names()).isEmpty();
    cp(source.uri("s"), target.uri("plain")).exits(0);
    assertThat(target.mode("t")).isEqualTo(target.mode("plain"));
  }

  @Test
  void aKilledRunIsResumedInTheHiddenTree() throws Exception {
    Site source = bucket().with("s/a", "s/stuck");
    Site target = local();
    fake().faults().on(Operation.GET_OBJECT).key("s/stuck").inject(Fault.stallDownload(2));
    barge()
        .start(command("mirror", "--atomic", source.uri("s"), target.uri("t")))
        .killWhen(
            () ->
                new Subtree(target, fake())
                    .everything().stream().anyMatch(name -> name.endsWith("/a")));
    assertOnlyHidden(target);
    fake().faults().clear();

    assertCounts(mirror("--atomic", source.uri("s"), target.uri("t")), 1, 1, 0);

    assertThat(target.names()).containsExactlyInAnyOrder("t/", "t/a", "t/stuck");
  }

  @Test
  void aSnapshotIsPublishedWithItsAttributesFromAnotherDirectoryByWorkers() throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.files.allowSnapshot(tree.path(""));
    Stream<String> words =
        Stream.of(
            "--atomic",
            "--atomic-dir=" + tree.uri("work"),
            "--snapshot",
            "--preserve",
            "--manifest=" + tree.uri("manifest"),
            tree.uri("src"),
            tree.uri("new/t"));

    cp(Stream.concat(LoopbackEngine.options("threads", 2).stream(), words).toArray(String[]::new))
        .exits(0);

    assertThat(tree.describe("new/t")).isEqualTo(tree.describe("src"));
    assertThat(tree.describe("work")).hasSize(1);
    verify("--manifest=" + tree.uri("manifest"), tree.uri("new/t")).exits(0);
  }

  @Test
  void severalSourcesArePublishedThroughAViewAndOverHttp() throws IOException {
    Site source = local().with("d/a", "f");
    for (Site target : List.of(adopt(AliasSite.view(hdfs())), AliasSite.web(hdfs()))) {
      cp("--atomic", source.uri("d"), source.uri("f"), target.uri("t")).exits(0);

      assertThat(target.leaves("")).containsExactly("t/d/a", "t/f");
    }
  }

  @Test
  void aDryRunAndARefusalWriteNothing() throws IOException {
    LocalSite source = local();
    String from = source.with("a").uri("");
    LocalSite target = local();
    Site bucket = bucket();
    String to = target.uri("t");

    assertCounts(mv("--atomic", "--dry-run", from, to), 1, 0, 0);
    assertThat(cp("--atomic", from, bucket.uri("t")).exits(2).err()).contains("object store");
    assertThat(cp("--atomic", from, target.uri("")).exits(2).err()).contains("exists");
    for (String option :
        List.of(
            "--append",
            "--compact=1M",
            "--overwrite",
            "--only-failed",
            "--backup-dir=" + target.uri("b"))) {
      assertThat(cp("--atomic", option, from, to).exits(2).err()).contains(option.split("=", 2)[0]);
    }
    for (String place : List.of(bucket.uri("w"), target.uri("t/w"), source.uri("a"))) {
      assertThat(cp("--atomic", "--atomic-dir=" + place, from, to).exits(2).err())
          .contains("cannot be the --atomic-dir");
    }

    assertThat(target.names()).isEmpty();
    assertThat(bucket.names()).isEmpty();
    assertThat(Files.exists(source.path("a"))).isTrue();
  }
}
