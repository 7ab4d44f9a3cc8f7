package dev.barge.acceptance;

import static dev.barge.acceptance.Noise.noise;
import static dev.barge.testkit.s3.Operation.COPY_OBJECT;
import static dev.barge.testkit.s3.Operation.GET_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.s3.Fault;
import dev.barge.testkit.s3.Operation;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two runs that write one file at once both finish, and leave one of the sources whole. */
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
    cp("s3://data/b", target).exits(0);
    rival.get().exits(0);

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
    assertThat(Stream.of("a", "b").filter(key -> Arrays.equals(written, s3.bytes(BUCKET, key))))
        .hasSize(1);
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
