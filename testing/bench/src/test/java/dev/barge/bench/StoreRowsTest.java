package dev.barge.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.bench.data.Tree;
import dev.barge.bench.store.Place;
import dev.barge.bench.store.StoreServer;
import dev.barge.bench.tool.Barge;
import dev.barge.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StoreRowsTest {
  private static final String SUMMARY = "echo '{\"sourceRequests\":3,\"targetRequests\":5}'";
  private static final Leg SMALL_UP = new Leg(Leg.Load.SMALL, true);
  private static final Leg SMALL_DOWN = new Leg(Leg.Load.SMALL, false);

  @TempDir Path dir;

  /** A local directory in the place of a store. */
  private record Shelf(Path root) implements StoreServer {
    @Override
    public Place placeFor(Tree local) {
      return new Place(root.resolve(local.directory()).toString(), List.of(), Map.of());
    }

    @Override
    public void close() {}
  }

  @Test
  void eachLegCountsTheRequestsOfTheStoresSide() throws Exception {
    Map<Leg, Outcome> outcomes = take("cp -R \"$3\" \"$4\"", (root, barge) -> new Shelf(root));

    assertThat(((Cost) outcomes.get(SMALL_UP)).requests()).isEqualTo(5);
    assertThat(((Cost) outcomes.get(SMALL_DOWN)).requests()).isEqualTo(3);
  }

  @Test
  void aWrongWayBackVoidsTheWayThere() throws Exception {
    assertAllFail(take("mkdir \"$4\"", (root, barge) -> new Shelf(root)).values(), "is missing");
  }

  @Test
  void aMissingServerFailsItsRowAndThrowsNothing() throws Exception {
    StoreServer.Starter missing =
        (root, barge) -> new Shelf(Programs.findOrSkip("no-such-server-program"));

    assertAllFail(take("true", missing).values(), "is not on the PATH");
  }

  @Test
  void cpuIsJudgedAgainstTheBaselineAndRequestsAgainstTheFiles() {
    Report report = new Report();
    StoreRow row = new StoreRow("X", StoreRow.Kind.OBJECT_STORE, (root, barge) -> new Shelf(root));

    new StoreComparison(new Barge(dir), meter("time"), new Conditions(1, 1, 1), report)
        .add(row, SMALL_UP, List.of(new Cost(1, 2.8, 1, 2_100)), List.of(new Cost(1, 2, 1, 9)));

    assertThat(report.markdown())
        .contains("a file | 1.05 | yes |", "local to X | CPU at most 1.3x S3 | 1.40 | **no** |");
  }

  /** The script stands in for the launcher, which gets {@code cp --json SOURCE TARGET}. */
  private Map<Leg, Outcome> take(String script, StoreServer.Starter starter)
      throws IOException, InterruptedException {
    Path launcher =
        Files.writeString(dir.resolve("barge"), "#!/bin/sh\n" + script + "\n" + SUMMARY);
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    Meter meter = meter(Programs.findOrSkip("time").toString());
    return RoundTrips.load(new Barge(dir), meter, new Conditions(1, 1, 1_000), dir.resolve("data"))
        .take(new StoreRow("X", StoreRow.Kind.OBJECT_STORE, starter), 1);
  }

  private Meter meter(String gnuTime) {
    return new Meter(gnuTime, dir, dir, Duration.ofMinutes(1));
  }

  private static void assertAllFail(Collection<Outcome> outcomes, String reason) {
    assertThat(outcomes)
        .hasSize(Leg.ALL.size())
        .allSatisfy(one -> assertThat(((Outcome.Failure) one).reason()).contains(reason));
  }
}
