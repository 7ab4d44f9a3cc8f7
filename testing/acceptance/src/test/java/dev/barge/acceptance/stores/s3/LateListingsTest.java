package dev.barge.acceptance.stores.s3;

import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Cloud;
import dev.barge.acceptance.support.CloudFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** COS's listings may lack a new object, and show one that was replaced or deleted. */
class LateListingsTest extends CloudFixture {
  private static final Duration A_MOMENT = Duration.ofSeconds(2);
  private static final Duration FOR_GOOD = Duration.ofHours(1);
  private static final List<String> NAMES = serialNames("f", 12);

  private final CosDialect dialect = new CosDialect();

  @BeforeEach
  void startCos() throws IOException {
    server = FakeS3.start(dialect);
    site = adopt(Cloud.COS.site(server, scratch));
  }

  private void lag(Duration delay) {
    server.delayListings(site.bucket, delay);
  }

  /** Takes a step before the first such request is served. */
  private void when(Operation operation, String key, Fault.Callback step) {
    server.faults().on(operation).key(key).times(1).inject(Fault.before(step));
  }

  @Test
  void aMoveFindsItsNewCopies() throws IOException {
    Site source = local().with("f");
    when(PUT_OBJECT, "t/f", request -> lag(FOR_GOOD));

    assertDeleted(mv(source.uri(""), site.uri("t")).exits(0), 1);
  }

  @Test
  void aCopyIsReadBackBeforeItIsListed() throws IOException {
    dialect.omitCrc(Operation.values());
    server.enable(Quirk.OPAQUE_ETAGS);
    lag(FOR_GOOD);

    assertCounts(cp(local().with("f").uri(""), site.uri("t")), 1, 0, 0);

    assertThat(server.requests().count(PUT_OBJECT)).isOne();
    assertThat(server.requests().count(GET_OBJECT)).isOne();
  }

  /** Takes a step when a move has copied all, and looks for locks where it is about to delete. */
  private void beforeDeleting(Fault.Callback step) {
    server
        .faults()
        .on(Operation.LIST_OBJECTS)
        .where(request -> request.parameter("prefix").endsWith("/d/.barge-locks/"))
        .times(1)
        .inject(Fault.before(step));
  }

  @Test
  void aMoveKeepsASourceWhoseCopyIsGoneButListed() throws IOException {
    Site source = local().with("d/", NAMES);
    beforeDeleting(
        request -> {
          lag(FOR_GOOD);
          server.delete(site.bucket, "t/d/f0003");
        });

    Run run = mv(source.uri(""), site.uri("t"));

    assertThat(source.leaves("")).containsExactly("d/f0003");
    run.exits(1);
  }

  @Test
  void aMoveKeepsASourceThatWasReplacedAndIsListedAsBefore() throws IOException {
    site.with("s/d/", NAMES);
    lag(FOR_GOOD);
    beforeDeleting(request -> site.put("s/d/f0003", "newer"));

    Run run = mv(site.uri("s"), local().uri(""));

    assertThat(site.tree("s/")).isEqualTo(Map.of("d/f0003", "newer"));
    run.exits(1);
  }

  @Test
  void aMirrorKeepsTheCopyOfASourceThatIsNotListedYet() throws IOException {
    site.with("s/old");
    Site target = local().with("new", "stale");
    lag(FOR_GOOD);
    site.put("s/new", "new");

    mirror(site.uri("s"), target.uri("")).exits(0);

    assertThat(target.names()).containsExactlyInAnyOrder("new", "old");
  }

  @Test
  void verifyFindsACopyThatIsNotListedYet() throws IOException {
    Site source = local().with("f");
    site.put("t/f", "f");
    lag(FOR_GOOD);
    site.put("t/g", "g");

    verify(source.with("g").uri(""), site.uri("t")).exits(0);
  }

  @Test
  void aMoveBetweenTwoNamesOfOneBucketIsRefused() throws IOException {
    site.with("d/f");
    lag(FOR_GOOD);
    String alias = "cosn://" + site.bucket + ".cos.other.invalid/d";

    assertThat(mv(site.uri("d"), alias).exits(2).err()).contains("is the same place as");
    assertThat(site.names()).containsExactly("d/f");
  }

  @Test
  void aBackupDoesNotReplaceOneThatIsNotListedYet() throws IOException {
    site.with("t/f");
    lag(FOR_GOOD);
    site.put("old/f", "first backup");

    cp("--backup-dir=" + site.uri("old"), local().with("f").uri(""), site.uri("t")).exits(0);

    assertThat(site.tree("old/").values()).contains("first backup", "t/f");
  }

  private Run on(String machine, String command, String source, String target) {
    return barge()
        .run(
            command(
                command,
                "-Dfs.barge.merge.lease.seconds=10",
                "--state-dir=" + scratch.resolve(machine),
                site.uri(source),
                site.uri(target)));
  }

  @ParameterizedTest
  @CsvSource({"mv, b, a", "mirror, c, b"})
  void aJobSeesTheLockOfOneThatHasJustStarted(String command, String source, String target)
      throws IOException {
    site.with("c/other");
    site.put("a/f", "twice");
    site.put("b/f", "twice");
    lag(A_MOMENT);
    List<Run> rival = new ArrayList<>();
    when(
        DELETE_OBJECT,
        "a/f",
        request -> {
          lag(Duration.ZERO);
          rival.add(on("two", command, source, target));
        });

    on("one", "mv", "a", "b").exits(0);

    assertThat(site.tree("").values()).containsOnlyOnce("twice");
    assertThat(rival.get(0).err()).contains("another run is");
  }

  @Test
  void aLockThatIsGoneButListedHoldsNobodyUp() throws IOException {
    String lock = "b/.barge-locks/0123456789abcdef-60-move";
    site.with("c/other", "b/stale", lock);
    lag(FOR_GOOD);
    server.delete(site.bucket, lock);
    lag(Duration.ZERO);

    assertDeleted(on("one", "mirror", "c", "b").exits(0), 1);
  }

  @Test
  void aJobWhoseLockIsNeverListedDeletesNothing() throws IOException {
    Site source = local().with("f");
    lag(FOR_GOOD);

    Run run = mv("-Dfs.barge.merge.lease.seconds=1", source.uri(""), site.uri("t"));

    assertThat(run.err()).contains("other jobs cannot see this lock");
    assertThat(source.names()).containsExactly("f");
  }
}
