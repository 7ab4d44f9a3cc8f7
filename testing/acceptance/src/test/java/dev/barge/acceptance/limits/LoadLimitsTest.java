package dev.barge.acceptance.limits;

import static dev.barge.acceptance.support.Noise.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Counts bytes and requests against what a cap allows in the run's own duration, which a slow
 * machine only raises.
 */
@Tag("slow")
class LoadLimitsTest extends FakeS3Fixture {
  private static final double BURST_SECONDS = 0.15;

  private static double allowed(Run run, double perSecond) {
    return perSecond * (run.json().required("seconds").doubleValue() + BURST_SECONDS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bandwidthHoldsForTheWholeJobInEachDirection(boolean up) throws IOException {
    byte[] large = Site.noise(LARGE);
    for (int i = 0; i < 32; i++) {
      byte[] bytes = i == 0 ? large : Site.noise(SMALL + i);
      write("src/" + i, bytes);
      s3.put(BUCKET, "src/" + i, bytes);
    }

    Run run =
        cp(
                "--bandwidth",
                "10MiB",
                up ? local("src") : "s3://data/src",
                up ? "s3://data/dst" : local("dst"))
            .exits(0);

    assertThat(run.count("bytesSent"))
        .isGreaterThan(25L * MIB)
        .isLessThan((long) allowed(run, 10 * MIB));
    assertSameBytes(up ? s3.bytes(BUCKET, "dst/0") : read("dst/0"), large);
  }

  @Test
  void bandwidthHoldsForReadsThatOnlyVerify() throws IOException {
    s3.put(BUCKET, "f", Site.noise(LARGE));
    Run run =
        barge
            .run(
                "verify",
                "--json",
                "--read",
                "--bandwidth",
                "10MiB",
                write("f", Site.noise(LARGE)),
                "s3://data/f")
            .exits(0);
    assertThat(allowed(run, 10 * MIB)).isGreaterThan(LARGE);
  }

  @Test
  void waitingForACapIsNoStall() throws IOException {
    for (int i = 0; i < 12; i++) {
      write("src/" + i, Site.noise(2000));
    }
    Run run =
        cp(
                "-Dbarge.stall.seconds=1",
                "--bandwidth",
                "10k",
                "--dst-requests",
                "5",
                local("src"),
                "s3://data/t/")
            .exits(0);
    assertThat(run.count("bytesSent")).isEqualTo(24_000);
    assertThat(s3.requests().count()).isEqualTo(14);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachSideHasItsOwnCapOnRequests(boolean up) throws IOException {
    for (int i = 0; i < 60; i++) {
      write("src/" + i, "x");
      s3.put(BUCKET, "src/" + i, "x");
    }

    // The local side makes no requests, so its cap must not matter.
    Run run =
        (up
                ? cp(
                    "--dst-requests",
                    "40",
                    "--src-requests",
                    "0.001",
                    local("src"),
                    "s3://data/dst")
                : cp(
                    "--src-requests",
                    "40",
                    "--dst-requests",
                    "0.001",
                    "s3://data/src",
                    local("dst")))
            .exits(0);

    assertThat(run.count(up ? "targetRequests" : "sourceRequests"))
        .isEqualTo(s3.requests().count())
        .isGreaterThan(60)
        .isLessThan((long) allowed(run, 40));
  }

  @Test
  void helpStatesTheUnit() {
    assertThat(barge.run("cp", "--help").exits(0).out())
        .containsPattern("--bandwidth=RATE +Bytes a second for the whole job");
  }
}
