package dev.barge.acceptance.delete;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Eventually;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Of two jobs of which one deletes what the other relies on, only one goes on. */
@Tag("slow")
class LocksTest extends SiteFixture {
  private static final String SHORT_LEASE = "-Dfs.barge.merge.lease.seconds=3";

  /** Each machine has its own state directory. */
  private String[] on(String machine, String command, String source, String target) {
    return command(command, SHORT_LEASE, "--state-dir=" + scratch.resolve(machine), source, target);
  }

  private FutureTask<Run> start(String[] line) {
    FutureTask<Run> run = new FutureTask<>(() -> barge().run(line));
    new Thread(run).start();
    return run;
  }

  @ParameterizedTest
  @EnumSource
  void oppositeMovesLeaveEveryFile(Site.Type type) throws Exception {
    Site site = site(type);
    List<String> names = serialNames("f", 60);
    for (String name : names) {
      site.put("a/" + name, name);
      site.put("b/" + name, name);
    }

    FutureTask<Run> there = start(on("one", "mv", site.uri("a"), site.uri("b")));
    Run back = barge().run(on("two", "mv", site.uri("b"), site.uri("a")));

    assertThat(List.of(there.get().exit(), back.exit()))
        .as(there.get().err() + back.err())
        .contains(0);
    assertThat(site.tree("").values()).containsAll(names);
    assertThat(site.names()).noneMatch(name -> name.contains(".barge-"));
  }

  @ParameterizedTest
  @CsvSource({
    "mv a b, mv b a",
    "mv a b, mv b/d a/d",
    "mv a/d b/d, mv b a",
    "mv a b, mirror c b",
    "mv a b, mirror c b/d",
    "mv a/d b/d, mirror c b",
    "mirror c b, mv a b",
    "mirror c b/d, mv a b"
  })
  void aJobThatMeetsARunningOneDeletesNothing(String first, String second) throws Exception {
    Site site = bucket().with("c/other");
    site.put("a/d/f", "twice");
    site.put("b/d/f", "twice");
    String[] one = first.split(" ", -1);
    String[] two = second.split(" ", -1);
    List<Run> rival = new ArrayList<>();
    // The first job has looked at all it will, and its delete is on the way.
    fake()
        .faults()
        .on(Operation.DELETE_OBJECT, Operation.DELETE_OBJECTS)
        .where(request -> !request.key().contains(".barge-"))
        .times(1)
        .inject(
            Fault.before(
                request ->
                    rival.add(barge().run(on("two", two[0], site.uri(two[1]), site.uri(two[2]))))));

    barge().run(on("one", one[0], site.uri(one[1]), site.uri(one[2]))).exits(0);

    assertThat(site.tree("").values()).containsOnlyOnce("twice");
    assertThat(rival.get(0).exit()).isIn(1, 2);
    assertThat(rival.get(0).err()).contains("another run is");
    assertThat(site.names()).noneMatch(name -> name.contains(".barge-"));
  }

  @Test
  void aMirrorThatOutwaitsAMoveStillDeletesNothing() throws IOException {
    Site site = bucket().with("c/other", "b/stale");
    String lock = "b/.barge-locks/0123456789abcdef-60-move";
    site.put(lock, "alive");
    fake()
        .faults()
        .on(Operation.HEAD_OBJECT)
        .key(lock)
        .inject(Fault.before(request -> fake().delete(((FakeSite) site).bucket, lock)));

    assertDeleted(mirror(site.uri("c"), site.uri("b")).exits(1), 0);
  }

  @Test
  void aMoveOfOneFileLocksOnlyItsName() throws IOException {
    Site source = local().with("f", "tree/g");
    Site site = bucket().with("data/other/h", "data/third/stale");
    List<Run> others = new ArrayList<>();
    duringUpload(
        "data/f",
        request -> {
          others.add(barge().run(on("two", "mv", site.uri("data/other"), site.uri("out"))));
          others.add(barge().run(on("two", "mirror", source.uri("tree"), site.uri("data/third"))));
          others.add(barge().run(on("two", "mirror", source.uri("tree"), site.uri("data"))));
        });

    barge().run(on("one", "mv", source.uri("f"), site.uri("data/"))).exits(0);

    assertThat(others).extracting(Run::exit).containsExactly(0, 0, 1);
  }

  @Test
  void aCapOnRequestsDoesNotStarveTheLock() throws IOException {
    Site source = local().with("", serialNames("f", 70));

    Run run =
        mv(
            "-Dfs.barge.merge.lease.seconds=2",
            "--dst-requests=20",
            source.uri(""),
            bucket().uri(""));

    assertDeleted(run.exits(0), 70);
  }

  @Test
  void whoeverMayWriteInTheTargetMayClearItsLocks() throws IOException {
    Site source = bucket().with("f");
    HdfsSite target = hdfs();
    target.setMode("", "770");
    var files = Servers.hdfs().fileSystem();
    files.setOwner(new org.apache.hadoop.fs.Path(target.absolute("")), "al", "team");
    List<String> seen = new ArrayList<>();
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .times(1)
        .inject(
            Fault.before(
                request -> {
                  var locks = files.getClient().getFileInfo(target.absolute(".barge-locks"));
                  seen.add(locks.getOwner() + " " + locks.getGroup() + " " + locks.getPermission());
                }));

    mv(source.uri(""), target.uri("")).exits(0);

    assertThat(seen).containsExactly("al team rwxrwx---");
  }

  @Test
  void aMirrorWithNothingToDeleteTakesNoLock() throws IOException {
    mirror(local().with("f").uri(""), bucket().uri("t")).exits(0);

    assertThat(fake().requests().of(Operation.PUT_OBJECT))
        .noneMatch(request -> request.key().contains(".barge-locks/"));
  }

  @Test
  void twoMovesIntoOneTargetBothGoOn() throws IOException {
    Site source = local().with("a/f", "b/g");
    Site target = bucket();
    List<Run> rival = new ArrayList<>();
    duringUpload(
        "t/f",
        request -> rival.add(barge().run(on("two", "mv", source.uri("b"), target.uri("t")))));

    barge().run(on("one", "mv", source.uri("a"), target.uri("t"))).exits(0);

    rival.get(0).exits(0);
    assertThat(target.names()).containsExactly("t/f", "t/g");
  }

  @ParameterizedTest
  @ValueSource(strings = {"one cp", "one mv", "one mirror", "two mirror"})
  void aKilledMoveLeavesNothingToUnlockByHand(String next) throws Exception {
    Site source = bucket().with("s/f");
    Site target = local();
    CountDownLatch reading = new CountDownLatch(1);
    CountDownLatch killed = new CountDownLatch(1);
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .times(1)
        .inject(
            Fault.before(
                request -> {
                  reading.countDown();
                  assertThat(killed.await(1, TimeUnit.MINUTES)).isTrue();
                }));
    barge()
        .start(on("one", "mv", source.uri("s"), target.uri("")))
        .killWhen(() -> reading.getCount() == 0);
    killed.countDown();
    assertThat(target.names()).anyMatch(name -> name.endsWith("-move"));
    String[] words = next.split(" ", -1);
    if (words[1].equals("mirror")) {
      target.with("stale");
    }

    Run run = barge().run(on(words[0], words[1], source.uri("s"), target.uri(""))).exits(0);

    assertThat(run.err().contains("Waiting")).isEqualTo(words[0].equals("two"));
    assertThat(target.names()).containsExactly("f");
  }

  @Test
  void aLockIsNoPartOfATree() throws IOException {
    String lock = ".barge-locks/0123456789abcdef-60-move";
    Site source = local().with("f", lock);
    Site target = bucket().with("d/" + lock);

    assertCounts(cp(source.uri(""), target.uri("")), 1, 0, 0);

    verify(source.uri(""), target.uri("")).exits(0);
    assertThat(target.names()).containsExactly("d/" + lock, "f");
  }

  @Test
  void aMoveWhoseLockHasLapsedDeletesNothingUntilItHasLockedAgain() throws IOException {
    Site source = local().with("f");
    Site target = bucket();
    duringUpload(
        "f",
        request -> {
          FaultRule refusal =
              fake()
                  .faults()
                  .on(Operation.PUT_OBJECT)
                  .where(put -> put.key().startsWith(".barge-locks/"))
                  .inject(Fault.accessDenied());
          Eventually.holds("the lease lapses", () -> refusal.hits() > 12);
        });

    Run run = mv("-Dfs.barge.merge.lease.seconds=1", source.uri(""), target.uri("")).exits(1);

    assertThat(run.err()).contains(".barge-locks/");
    assertThat(source.names()).containsExactly("f");
  }
}
