package dev.barge.acceptance.rerun;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.ABORT_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.OpenUpload;
import dev.barge.testkit.store.Site;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a killed run left is removed by the next or on request, and nobody else's work is. */
@Tag("slow")
class LeftoversTest extends PairFixture {
  private Run abandon(String... options) {
    return run(
        "jobs",
        Stream.concat(Stream.of("last", "--abandon"), Stream.of(options)).toArray(String[]::new));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void anUploadWhoseSourceWasDeletedIsRemoved(Site.Type to) throws Exception {
    killedCopy(LOCAL, to);
    source.delete("f");

    run("cp").exits(0);

    assertNothingLeftOver();
  }

  @ParameterizedTest
  @MethodSource("stores")
  void whatOthersLeftIsSpared(Site.Type to) throws Exception {
    killedCopy(LOCAL, to);
    List<String> workFiles = target.workFiles();
    List<OpenUpload> uploads = target.uploads();
    String otherState = "--state-dir=" + scratch.resolve("other");
    int before = target.everything().size();
    source.put("a", noise(8 * MIB, 1));
    kill(() -> target.everything().size() > before, "cp", otherState, "--bandwidth=8MiB");

    run("mirror", otherState).exits(0);

    assertThat(target.fileNames()).containsExactly("a", "f");
    assertThat(target.workFiles()).isEqualTo(workFiles);
    assertThat(target.uploads()).containsAll(uploads);
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void theWorkFileOfASmallFileIsSwept(Site.Type to) throws Exception {
    pair(FAKE, to);
    killInSmallFile("cp", "deep/down/f");

    run("cp").exits(0);

    assertThat(target.fileNames()).containsExactly("deep/down/f");
    assertNothingLeftOver();
  }

  @Test
  void theWorkFileOfAFileThatReplacesADirectoryIsSwept() throws Exception {
    pair(FAKE, LOCAL);
    target.put("f/old", new byte[1]);
    // The wait lets the ledger commit all that the run has told it.
    fake().faults().on(GET_OBJECT).times(4).inject(Fault.internalError());
    killInSmallFile("mirror", "f");

    run("mirror").exits(0);

    assertThat(target.fileNames()).containsExactly("f");
    assertNothingLeftOver();
  }

  private void killInSmallFile(String command, String name) throws Exception {
    source.put(name, noise(4 * MIB, 1));
    FaultRule stall = fake().faults().on(GET_OBJECT).inject(Fault.stallDownload(2 * MIB));
    kill(() -> stall.hits() > 0 && !target.workFiles().isEmpty(), command);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cp", "mirror"})
  void theProbeOfAKilledMirrorIsRemoved(String next) throws Exception {
    pair(LOCAL, FAKE);
    source.put("f", new byte[1]);
    FaultRule removal = fake().faults().on(DELETE_OBJECT).inject(Fault.silence());
    kill(() -> removal.hits() > 0, "mirror");
    assertThat(target.workFiles()).hasSize(1);

    run(next).exits(0);

    assertNothingLeftOver();
  }

  @ParameterizedTest
  @MethodSource("stores")
  void abandoningRemovesWhatIsUnfinishedAndKeepsTheRest(Site.Type to) throws Exception {
    pair(LOCAL, to);
    source.put("a", new byte[1]);
    run("cp").exits(0);
    source.put("f", LARGE);
    killInSecondPart();

    assertThat(abandon().exits(0).err()).containsPattern("removed: [1-9]");

    assertNothingLeftOver();
    assertThat(target.fileNames()).containsExactly("a");
  }

  @Test
  void abandoningAtAnotherEndpointIsRefused() throws Exception {
    killedCopy(LOCAL, FAKE);
    try (FakeS3 other = FakeS3.start()) {
      other.createBucket(target.bucket());

      Run refused =
          abandon("--dst-conf=fs.s3a.bucket." + target.bucket() + ".endpoint=" + other.endpoint());

      assertThat(refused.exits(2).err()).contains("Give the settings that the job had");
      assertThat(other.requests().count(ABORT_MULTIPART_UPLOAD)).isZero();
    }
    assertThat(run("cp").exits(0).count("bytesResumed")).isPositive();
  }
}
