package dev.barge.acceptance.faults;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Of two runs that write one new file at once, one fails, and the other leaves its source whole.
 */
class RivalRunsTest extends FakeS3Fixture {
  @ParameterizedTest
  @CsvSource({"local,false", "local,true", "hdfs,false", "hdfs,true", "s3,false", "s3,true"})
  void targetEqualsOneSource(String store, boolean split) throws Exception {
    int size = split ? LARGE : SMALL;
    s3.put(BUCKET, "a", noise(size, 1));
    s3.put(BUCKET, "b", noise(size, 2));
    s3.faults().on(COPY_OBJECT).inject(Fault.error(501, "NotImplemented"));
    CountDownLatch bothReading = new CountDownLatch(2);
    for (String key : List.of("a", "b")) {
      s3.faults()
          .on(GET_OBJECT)
          .key(key)
          .times(1)
          .inject(
              Fault.before(
                  request -> {
                    bothReading.countDown();
                    assertThat(bothReading.await(1, TimeUnit.MINUTES)).isTrue();
                  }));
    }
    HdfsDirectory hdfs = HdfsDirectory.create();
    String target =
        Map.of("local", local("out/f"), "hdfs", hdfs.uri("f"), "s3", "s3://data/f").get(store);

    FutureTask<Run> rival = new FutureTask<>(() -> cp("s3://data/a", target));
    new Thread(rival).start();
    int exit = cp("s3://data/b", target).exit();
    rival.get().exits(1 - exit);

    byte[] written;
    switch (store) {
      case "local" -> {
        written = read("out/f");
        assertThat(names("out")).containsExactly("f");
      }
      case "hdfs" -> {
        written = hdfs.read("f");
        assertThat(hdfs.names()).containsExactly("f");
      }
      default -> {
        written = s3.bytes(BUCKET, "f");
        assertThat(s3.openUploads(BUCKET)).isEmpty();
      }
    }
    assertSameBytes(written, s3.bytes(BUCKET, exit == 0 ? "b" : "a"));
  }

  @Test
  void noClobberKeepsAFileThatAppearsDuringALongCopy() throws IOException {
    s3.faults()
        .on(Operation.UPLOAD_PART)
        .times(1)
        .inject(Fault.before(request -> s3.put(BUCKET, "f", "theirs")));

    Run run = cp("--no-clobber", write("f", new byte[LARGE]), "s3://data/f").exits(0);

    assertThat(run.count("skipped")).isOne();
    assertThat(s3.text(BUCKET, "f")).isEqualTo("theirs");
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }
}
