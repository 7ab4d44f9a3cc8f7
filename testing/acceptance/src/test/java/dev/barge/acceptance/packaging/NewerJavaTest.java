package dev.barge.acceptance.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.UnpackedArchive;
import dev.barge.testkit.TlsFront;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroupFactory;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Java 25 warns of native libraries and of Unsafe, and has no Subject.getSubject. */
@Tag("slow")
class NewerJavaTest extends FakeS3Fixture {
  @Test
  void hdfsTlsCodecsAndParquetWorkWithNoWarning() throws Exception {
    HdfsDirectory hdfs = HdfsDirectory.create();
    for (String name : List.of("a.snappy", "b.lz4", "c.lzo", "d.bz2")) {
      hdfs.write("text/" + name, ReferenceCodecs.pack(name, name + "\n"));
    }
    hdfs.write("table/1.parquet", parquet());
    hdfs.write("table/2.parquet", read("parquet"));

    try (TlsFront tls = TlsFront.start(scratch.resolve("tls"), s3.port())) {
      Run run =
          barge
              .with("JAVA_HOME", UnpackedArchive.javaHome(25))
              .with("LANG", "C")
              .with("AWS_ENDPOINT_URL", tls.endpoint().toString())
              .with("AWS_CA_BUNDLE", tls.pemFile().toString())
              .with("BARGE_OPTS", "-Xlog:class+load:file=classes")
              .launch("cp", "--compact=1MiB", "--codec=zstd", hdfs.uri(""), "s3://data/");

      assertThat(run.exits(0).out() + run.err()).doesNotContainIgnoringCase("warn");
    }
    List<String> keys = s3.keys(BUCKET).stream().filter(key -> !key.contains(".barge-")).toList();
    assertThat(keys).hasSize(2).anyMatch(key -> key.matches("table/.*\\.parquet"));
    String text = keys.stream().filter(key -> key.endsWith(".zst")).findAny().orElseThrow();
    assertThat(ReferenceCodecs.text(text, s3.bytes(BUCKET, text)))
        .isEqualTo("a.snappy\nb.lz4\nc.lzo\nd.bz2\n");
    assertThat(Files.readString(scratch.resolve("classes")))
        .contains("java.util.SequencedCollection", "DFSClient source: shared objects file");
  }

  private byte[] parquet() throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { required int64 id; }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(scratch.resolve("parquet")))
            .withType(schema)
            .build()) {
      writer.write(new SimpleGroupFactory(schema).newGroup().append("id", 1L));
    }
    return read("parquet");
  }
}
