package dev.barge.acceptance.verify;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.MinioBucket;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;

/** A source that changes under the copy is reported, and the old copy stays. */
@Tag("slow")
class ChangingSourceTest extends FakeS3Fixture {
  enum Change {
    APPEND,
    TRUNCATE,
    REWRITE,
    DELETE;

    String word() {
      return this == DELETE ? "vanished" : "changed";
    }
  }

  /** Makes the change after the first part is read, and before the second is. */
  private void assertReported(String source, Change change, Fault.Callback action) {
    s3.put(BUCKET, "f", "old");
    s3.faults().on(UPLOAD_PART).times(1).inject(Fault.before(action));

    Run run =
        cp("-Dbarge.concurrency.max=1", "-Ddfs.client.retry.window.base=1", source, "s3://data/f")
            .exits(1);

    assertThat(run.err()).contains(source + ": " + change.word());
    assertThat(s3.text(BUCKET, "f")).isEqualTo("old");
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void localFile(Change change) throws IOException {
    Path file = Path.of(write("f", noise(LARGE, 1)));
    FileTime modified = Files.getLastModifiedTime(file);
    assertReported(
        file.toString(),
        change,
        request -> {
          switch (change) {
            case APPEND -> Files.write(file, new byte[1], StandardOpenOption.APPEND);
            case TRUNCATE -> Files.write(file, new byte[9 * MIB]);
            case REWRITE -> Files.setLastModifiedTime(Files.write(file, noise(LARGE, 2)), modified);
            case DELETE -> Files.delete(file);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void hdfsFile(Change change) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    assertReported(
        hdfs.write("f", noise(LARGE, 1)),
        change,
        request -> {
          switch (change) {
            case APPEND -> {
              try (OutputStream out = hdfs.client().append(hdfs.path("f"))) {
                out.write(1);
              }
            }
            case TRUNCATE -> hdfs.client().truncate(hdfs.path("f"), 3 * Servers.HDFS_BLOCK_BYTES);
            case REWRITE -> hdfs.write("f", noise(LARGE, 2));
            case DELETE -> hdfs.client().delete(hdfs.path("f"), false);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"REWRITE,true", "DELETE,true", "REWRITE,false", "DELETE,false"})
  void object(Change change, boolean betweenRanges) throws IOException {
    int size = betweenRanges ? LARGE : SMALL;
    s3.put(BUCKET, "f", noise(size, 1));
    write("out/f", "old");
    s3.faults()
        .on(GET_OBJECT)
        .after(betweenRanges ? 1 : 0)
        .times(1)
        .inject(Fault.before(request -> change(change, size)));

    Run run = cp("-Dbarge.concurrency.max=1", "s3://data/", local("out")).exits(1);

    assertThat(run.err()).contains("s3://data/f: " + change.word());
    assertThat(scratch.resolve("out/f")).hasContent("old");
    assertThat(names("out")).containsExactly("f");
  }

  @ParameterizedTest
  @EnumSource(names = {"REWRITE", "DELETE"})
  void objectThatTheServerCopies(Change change) {
    s3.put(BUCKET, "f", noise(SMALL, 1));
    s3.put(BUCKET, "copy", "old");
    s3.faults().on(COPY_OBJECT).inject(Fault.before(request -> change(change, SMALL)));

    assertThat(cp("s3://data/f", "s3://data/copy").exits(1).err())
        .contains("s3://data/f: " + change.word());
    assertThat(s3.text(BUCKET, "copy")).isEqualTo("old");
  }

  private void change(Change change, int size) {
    if (change == Change.DELETE) {
      s3.delete(BUCKET, "f");
    } else {
      s3.put(BUCKET, "f", noise(size, 2));
    }
  }

  @Test
  void minioObjectRewrittenBetweenRanges() throws IOException {
    MinioBucket bucket = MinioBucket.create(Servers.minio());
    Consumer<byte[]> put =
        bytes ->
            bucket
                .server()
                .client()
                .putObject(
                    request -> request.bucket(bucket.name()).key("f"),
                    RequestBody.fromBytes(bytes));
    put.accept(noise(LARGE, 1));
    String prefix = "fs.s3a.bucket." + bucket.name();
    barge.with(
        "HADOOP_CONF_DIR",
        HadoopConfDir.write(
            scratch,
            Map.of(
                prefix + ".endpoint", bucket.server().endpoint().toString(),
                prefix + ".access.key", bucket.server().accessKey(),
                prefix + ".secret.key", bucket.server().secretKey())));
    assertReported(bucket.uri("f"), Change.REWRITE, request -> put.accept(noise(LARGE, 2)));
  }

  /** The listing shows only finished blocks: none of the first file, and some of the second. */
  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void openHdfsFileIsNeverCopiedShort(int size) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    try (FSDataOutputStream out = hdfs.client().create(hdfs.path("f"))) {
      out.write(noise(size, 1));
      out.hflush();

      assertThat(cp(hdfs.uri(""), "s3://data/").exits(1).err()).contains("open for writing");
      assertThat(s3.keys(BUCKET)).isEmpty();
    }
    cp(hdfs.uri(""), "s3://data/").exits(0);
    assertSameBytes(s3.bytes(BUCKET, "f"), noise(size, 1));
  }
}
