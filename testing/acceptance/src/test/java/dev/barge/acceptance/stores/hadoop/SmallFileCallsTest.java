package dev.barge.acceptance.stores.hadoop;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files are read from their listing, and confirmed by another. */
class SmallFileCallsTest extends FakeS3Fixture {
  private static final int FILES = 20;

  private HdfsDirectory hdfs;

  @BeforeEach
  void makeSource() throws IOException {
    hdfs = HdfsDirectory.create();
  }

  private void fill(int directories) throws IOException {
    for (int i = 0; i < directories * FILES; i++) {
      hdfs.write("d%02d/f%02d".formatted(i / FILES, i % FILES), ("file " + i).getBytes(UTF_8));
    }
  }

  @Test
  void copyingAndVerifyingTakeFewerCallsThanThereAreFiles() throws IOException {
    fill(15);

    Run copy = cp(hdfs.uri(""), "s3://data/").exits(0);
    Run verify = barge.run("verify", "--json", hdfs.uri(""), "s3://data/").exits(0);

    assertThat(s3.text(BUCKET, "d14/f19")).isEqualTo("file 299");
    assertThat(copy.count("copied")).isEqualTo(300);
    assertThat(copy.count("sourceRequests")).isLessThan(250);
    assertThat(verify.count("sourceRequests")).isLessThan(250);
  }

  @Test
  void aMountTableTakesAsFew() throws IOException {
    fill(15);
    String table = "-Dfs.viewfs.mounttable.lake.link./data=" + hdfs.uri("");

    Run copy = cp(table, "viewfs://lake/data", "s3://data/").exits(0);
    Run verify = barge.run("verify", "--json", table, "viewfs://lake/data", "s3://data/").exits(0);

    assertThat(s3.text(BUCKET, "d14/f19")).isEqualTo("file 299");
    assertThat(copy.count("sourceRequests")).isLessThan(250);
    assertThat(verify.count("sourceRequests")).isLessThan(250);
  }

  @Test
  void writingTakesFiveCallsAndKeepsTheTime() throws IOException {
    fill(5);
    HdfsDirectory target = HdfsDirectory.create();

    Run copy = cp(hdfs.uri(""), target.uri("")).exits(0);
    Run again = cp(hdfs.uri(""), target.uri("")).exits(0);

    assertThat(copy.count("targetRequests")).isBetween(500L, 560L);
    assertThat(target.client().getFileStatus(target.path("d04/f19")).getModificationTime())
        .isEqualTo(hdfs.client().getFileStatus(hdfs.path("d04/f19")).getModificationTime());
    assertThat(again.count("skipped")).isEqualTo(100);
    assertThat(again.count("targetRequests")).isLessThan(50);
  }

  @Test
  void aDryRunCountsOnlyTheListingsOfTheWalk() throws IOException {
    fill(2);

    long foretold = cp("--dry-run", hdfs.uri(""), "s3://data/").exits(0).count("sourceRequests");

    assertThat(foretold).isBetween(3L, 8L);
  }

  @Test
  void whatChangesAfterTheListingFailsAlone() throws IOException {
    fill(2);
    AtomicReference<OutputStream> writer = new AtomicReference<>();
    Fault.Callback change =
        request -> {
          writer.set(hdfs.client().append(hdfs.path("d00/f15")));
          try (OutputStream out = hdfs.client().append(hdfs.path("d00/f16"))) {
            out.write('+');
          }
          hdfs.write("d00/f17", "FILE 17".getBytes(UTF_8));
          hdfs.client().delete(hdfs.path("d00/f18"), false);
        };
    s3.faults()
        .on(PUT_OBJECT)
        .where(put -> put.key().equals("d00/f02"))
        .inject(Fault.before(change));

    Run run =
        cp(
                "-Dbarge.concurrency.max=1",
                "-Ddfs.client.retry.window.base=1",
                hdfs.uri(""),
                "s3://data/")
            .exits(1);
    writer.get().close();

    assertThat(run.err())
        .contains("f15: is still open", "f16: changed", "f17: changed", "f18: vanished");
    assertThat(s3.keys(BUCKET))
        .hasSize(2 * FILES - 4)
        .doesNotContain("d00/f15", "d00/f16", "d00/f17", "d00/f18");
  }

  @Test
  void aFileThatIsClosedOffAfterTheListingIsNotCopied() throws IOException {
    fill(1);
    Fault.Callback change =
        request -> hdfs.client().setPermission(hdfs.path("d00/f15"), new FsPermission("600"));
    s3.faults()
        .on(PUT_OBJECT)
        .where(put -> put.key().equals("d00/f02"))
        .inject(Fault.before(change));

    assertOnlyF15IsDeniedToAGuest();
  }

  @Test
  void theNameNodeCanBeMadeToOpenEveryFile() throws IOException {
    fill(2);

    Run copy = cp("-Dbarge.hdfs.share.calls=false", hdfs.uri(""), "s3://data/").exits(0);

    assertThat(copy.count("sourceRequests")).isGreaterThan(2 * 2 * FILES);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 2 << 20})
  void askingForAChecksumDoesNotMakeAnotherToolsCopyLookDated(int size) throws IOException {
    long hour = Duration.ofHours(1).toMillis();
    for (String name : List.of("from/f", "to/f")) {
      hdfs.write(name, new byte[size]);
    }
    hdfs.client().setTimes(hdfs.path("from/f"), 5 * hour, 4 * hour);
    hdfs.client().setTimes(hdfs.path("to/f"), 7 * hour, 6 * hour);

    Run verify = barge.run("verify", hdfs.uri("from"), hdfs.uri("to")).exits(0);

    assertThat(verify.err()).contains("1 by stored-checksums");
  }

  @Test
  void aFileThatMayOnlyBeListedIsNotRead() throws IOException {
    fill(1);
    hdfs.client().setPermission(hdfs.path("d00/f15"), new FsPermission("600"));

    assertOnlyF15IsDeniedToAGuest();
  }

  private void assertOnlyF15IsDeniedToAGuest() {
    Run run =
        barge
            .with("HADOOP_USER_NAME", "guest")
            .run("cp", "-Dbarge.concurrency.max=1", hdfs.uri(""), "s3://data/")
            .exits(1);

    assertThat(run.err()).contains("f15: Permission denied");
    assertThat(s3.keys(BUCKET)).hasSize(FILES - 1).doesNotContain("d00/f15");
  }
}
