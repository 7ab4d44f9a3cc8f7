package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroupFactory;
import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class ParquetMergeTest extends MergeFixture {
  private byte[] parquet(String column, String note, CompressionCodecName codec, long from, long to)
      throws IOException {
    Path file = scratch.resolve(UUID.randomUUID().toString());
    MessageType schema =
        MessageTypeParser.parseMessageType("message m { required int64 " + column + "; }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withCompressionCodec(codec)
            .withExtraMetaData(Map.of("note", note))
            .build()) {
      for (long value = from; value < to; value++) {
        writer.write(new SimpleGroupFactory(schema).newGroup().append(column, value));
      }
    }
    return Files.readAllBytes(file);
  }

  /** The file's note, column, first value and number of rows, which must count up. */
  private String describe(String name) throws IOException {
    Path file = Files.write(scratch.resolve(UUID.randomUUID().toString()), target.bytes(name));
    try (ParquetFileReader footer = ParquetFileReader.open(new LocalInputFile(file));
        ParquetReader<Group> reader =
            ParquetReader.builder(
                    new GroupReadSupport(), new org.apache.hadoop.fs.Path(file.toUri()))
                .build()) {
      List<Long> values = new ArrayList<>();
      for (Group row = reader.read(); row != null; row = reader.read()) {
        values.add(row.getLong(0, 0));
      }
      assertThat(values).isSorted().doesNotHaveDuplicates();
      return String.join(
          " ",
          footer.getFileMetaData().getKeyValueMetaData().get("note"),
          footer.getFileMetaData().getSchema().getFieldName(0),
          values.get(0) + "+" + values.size());
    }
  }

  @ParameterizedTest
  @CsvSource({".snappy.parquet, processes", "'', threads"})
  void rowGroupsAreJoinedAndOtherSchemasAreKeptApart(String suffix, String engine)
      throws IOException {
    pair(LOCAL, FAKE);
    source.put("a" + suffix, parquet("id", "one", CompressionCodecName.SNAPPY, 0, 10));
    source.put("b" + suffix, parquet("other", "one", CompressionCodecName.SNAPPY, 0, 5));
    source.put("c" + suffix, parquet("id", "one", CompressionCodecName.UNCOMPRESSED, 10, 40_000));
    source.put("d" + suffix, parquet("id", "one", CompressionCodecName.GZIP, 0, 0));
    source.put("e" + suffix, parquet("other", "one", CompressionCodecName.ZSTD, 5, 7));
    source.put("f" + suffix, parquet("id", "two", CompressionCodecName.SNAPPY, 0, 3));
    source.put("g" + suffix, Arrays.copyOf(source.bytes("a" + suffix), 100));

    byte[] flipped = parquet("id", "one", CompressionCodecName.UNCOMPRESSED, 40_000, 41_000);
    flipped[4000] ^= 1;
    source.put("h" + suffix, flipped);
    List<String> options = new ArrayList<>(LoopbackEngine.options(engine, 1));
    options.addAll(List.of(COMPACT, "--codec=gzip"));

    Run run = run("cp", options.toArray(String[]::new));

    assertCounts(run, 6, 0, 2);
    assertThat(run.err())
        .contains(
            "g" + suffix + ": is truncated or damaged", "h" + suffix + ": is truncated or damaged");
    List<String> described = new ArrayList<>();
    for (String name : visible()) {
      described.add(describe(name));
    }
    assertThat(described)
        .containsExactlyInAnyOrder("one id 0+40000", "one other 0+7", "two id 0+3");
    assertThat(target.bytes("f" + suffix)).isEqualTo(source.bytes("f" + suffix));
  }

  private static int footerStart(byte[] file) {
    return file.length
        - 8
        - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
  }

  private static FileMetaData footerOf(byte[] file) throws IOException {
    return Util.readFileMetaData(new ByteArrayInputStream(file, footerStart(file), file.length));
  }

  /** Ten rows from a value on, under a footer that another writer might have made. */
  private byte[] edited(long from, Consumer<FileMetaData> edit) throws IOException {
    byte[] file = parquet("id", "one", CompressionCodecName.UNCOMPRESSED, from, from + 10);
    FileMetaData footer = footerOf(file);
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(file, 0, footerStart(file));
    Util.writeFileMetaData(footer, out);
    int length = out.size() - footerStart(file);
    out.write(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(length).array());
    out.write(file, file.length - 4, 4);
    return out.toByteArray();
  }

  @Test
  void aMergedFileHasItsInputsSchemaAndWriterExactly() throws IOException {
    pair(LOCAL, LOCAL);
    Consumer<FileMetaData> legacy =
        footer -> {
          footer.getSchema().get(1).setConverted_type(ConvertedType.TIMESTAMP_MICROS);
          footer.setCreated_by("impala version 2.12");
        };
    Consumer<FileMetaData> zoned =
        footer ->
            footer
                .getSchema()
                .get(1)
                .setLogicalType(
                    LogicalType.TIMESTAMP(
                        new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))));
    source.put("a.parquet", edited(0, legacy));
    source.put("b.parquet", edited(10, legacy));
    source.put("c.parquet", edited(20, legacy.andThen(zoned)));

    assertCounts(run("cp", COMPACT), 3, 0, 0);

    assertThat(visible()).hasSize(2).startsWith("c.parquet");
    FileMetaData merged = footerOf(target.bytes(visible().get(1)));
    assertThat(merged.getSchema()).isEqualTo(footerOf(source.bytes("a.parquet")).getSchema());
    assertThat(merged.getCreated_by()).isEqualTo("impala version 2.12");
    assertThat(describe(visible().get(1))).isEqualTo("one id 0+20");
  }

  @Test
  void aLogicalTypeThatIsNotKnownIsCopiedUnmerged() throws IOException {
    pair(LOCAL, LOCAL);
    byte[] file =
        edited(
            0,
            footer -> footer.getSchema().get(1).setLogicalType(LogicalType.BSON(new BsonType())));
    // In Thrift's compact form the type is field 13, with its number in one nibble. 9 is reserved.
    String latin = new String(file, StandardCharsets.ISO_8859_1);
    assertThat(latin).containsOnlyOnce("idl\u00dc");
    file[latin.indexOf("idl\u00dc") + 3] = (byte) 0x9c;
    source.put("a.parquet", file);
    source.put("b.parquet", file);

    assertCounts(run("cp", COMPACT), 2, 0, 0);

    assertThat(target.site.tree(Subtree.ROOT)).containsAllEntriesOf(source.site.tree(Subtree.ROOT));
  }

  /** Early versions of parquet-mr left a page's header out of its column's size. */
  @ParameterizedTest
  @CsvSource({".parquet", "''"})
  void aFileWhoseFooterMisstatesItsPagesIsCopiedUnmerged(String suffix) throws IOException {
    pair(LOCAL, LOCAL);
    source.put("a" + suffix, edited(0, footer -> {}));
    source.put("b" + suffix, edited(10, footer -> {}));
    source.put(
        "c" + suffix,
        edited(
            20,
            footer -> {
              ColumnMetaData column =
                  footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
              column.setTotal_compressed_size(column.getTotal_compressed_size() - 13);
            }));

    assertCounts(run("cp", COMPACT), 3, 0, 0);

    assertThat(target.bytes("c" + suffix)).isEqualTo(source.bytes("c" + suffix));
    assertThat(describe(visible().get(1))).isEqualTo("one id 0+20");
  }
}
