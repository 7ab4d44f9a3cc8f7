package dev.barge.acceptance.faults;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A signal ends the command with its own exit code, and keeps only what can be resumed. */
@Tag("slow")
class SignalTest extends FakeS3Fixture {
  /** Signals the command once a request of the operation hangs, after some parts are done. */
  private Run interrupt(
      String signal, Operation operation, int partsDone, String source, String target)
      throws Exception {
    CountDownLatch midway = new CountDownLatch(1);
    s3.faults()
        .on(operation)
        .after(partsDone)
        .inject(operation == GET_OBJECT ? Fault.stallDownload(MIB) : Fault.silence());
    s3.faults().on(operation).after(partsDone).inject(Fault.before(request -> midway.countDown()));
    Barge.Started started = barge.start("cp", PairFixture.ONE_AT_A_TIME, source, target);
    try {
      assertThat(midway.await(1, TimeUnit.MINUTES)).isTrue();
      assertThat(shell("kill -" + signal + " " + started.process().pid())).isZero();
      return started.await();
    } finally {
      started.process().destroyForcibly();
      s3.faults().clear();
    }
  }

  private static int shell(String command) throws IOException, InterruptedException {
    return new ProcessBuilder("sh", "-c", command).start().waitFor();
  }

  @ParameterizedTest
  @CsvSource({"INT,130", "TERM,143"})
  void finishedPartsAreKeptForTheRerun(String signal, int exit) throws Exception {
    assumeTrue(
        shell("kill -" + signal + " $$") != 0,
        "A build in the background inherits an ignored SIGINT");
    s3.put(BUCKET, "f", "old");

    byte[] bytes = noise(LARGE, 1);
    String source = write("f", bytes);

    Run run = interrupt(signal, UPLOAD_PART, 1, source, "s3://data/f");

    assertThat(run.exits(exit).err()).contains("Interrupted", "same command again", "--abandon");
    assertThat(s3.text(BUCKET, "f")).isEqualTo("old");
    Run rerun = cp(source, "s3://data/f").exits(0);
    assertThat(rerun.count("bytesResumed")).isEqualTo(8 * MIB);
    assertThat(rerun.count("bytesSent")).isEqualTo(LARGE - 8 * MIB);
    assertSameBytes(s3.bytes(BUCKET, "f"), bytes);
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  @Test
  void anUploadWithNoFinishedPartIsAborted() throws Exception {
    interrupt("TERM", UPLOAD_PART, 0, write("f", noise(LARGE, 1)), "s3://data/f").exits(143);

    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  @Test
  void aLocalWorkFileWithNoFinishedPartIsRemoved() throws Exception {
    s3.putSynthetic(BUCKET, "f", 50 * MIB, 1);
    write("out/f", "old");

    interrupt("TERM", GET_OBJECT, 0, "s3://data/", "out").exits(143);

    assertThat(names("out")).containsExactly("f");
    assertThat(scratch.resolve("out/f")).hasContent("old");
  }

  @Test
  void anUnfinishedHdfsChunkIsRemoved() throws Exception {
    s3.putSynthetic(BUCKET, "f", 200 * MIB, 1);
    HdfsDirectory hdfs = HdfsDirectory.create();
    hdfs.write("f", "old".getBytes(UTF_8));

    interrupt("TERM", GET_OBJECT, 0, "s3://data/", hdfs.uri("")).exits(143);

    assertThat(hdfs.names()).containsExactly("f");
    assertThat(hdfs.read("f")).asString(UTF_8).isEqualTo("old");
  }
}
