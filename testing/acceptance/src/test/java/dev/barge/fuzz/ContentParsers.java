package dev.barge.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.format.Formats;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.manifest.ManifestRow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** What is read from inside the files of a store. */
final class ContentParsers {
  private static final byte[] TEXT = "one,two\nthree,four\n".repeat(9).getBytes(UTF_8);
  private static final String MANIFEST =
      """
      {"bargeManifest":1,"target":"t","filters":{"exclude":["*.x"]},"covers":"names","names":["d"]}
      {"name":"d/a","size":6,"checksum":"crc32c:353dd8be"}
      {"name":"d/b","size":1,"checksum":"crc32c:353dd8be"}
      {"files":2,"bytes":7}
      """;

  private ContentParsers() {}

  static List<Parser> all() {
    List<Parser> all = new ArrayList<>();
    all.add(new Parser("manifest", ContentParsers::manifest, List.of(MANIFEST.getBytes(UTF_8))));
    all.add(
        new Parser(
            "first bytes",
            bytes -> Format.of(bytes, bytes.length),
            List.of(TEXT, "\uFEFF {\"a\\\"\":[1,\n2]}".getBytes(UTF_8))));
    all.add(new Parser("every codec, there and back", ContentParsers::roundTrip, List.of(TEXT)));
    try {
      for (Codec codec : List.of(Codec.SNAPPY, Codec.LZ4, Codec.LZO, Codec.DEFLATE, Codec.GZIP)) {
        all.add(new Parser(codec.label(), in -> decode(codec, in), List.of(encode(codec, TEXT))));
      }
      byte[] pages = pages();
      byte[] footer = footer(pages.length);
      all.add(new Parser("Parquet footer", bytes -> parquet(bytes, pages), List.of(footer)));
      all.add(new Parser("Parquet pages", bytes -> parquet(footer, bytes), List.of(pages)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all;
  }

  private static void manifest(byte[] bytes) throws IOException {
    Path file = Files.write(Files.createTempFile("manifest", ""), bytes);
    try (ManifestReader reader = ManifestReader.open(file, "manifest")) {
      reader.header().selection();
      for (ManifestRow next = reader.next(); next != null; next = reader.next()) {
        assertThat(next.size()).isNotNegative();
      }
    } finally {
      Files.delete(file);
    }
  }

  private static void roundTrip(byte[] content) {
    List<Codec> codecs = List.of(Codec.values());
    Codec codec = codecs.get(content.length % codecs.size());
    try {
      assertThat(decode(codec, encode(codec, content))).as(codec.label()).isEqualTo(content);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static byte[] encode(Codec codec, byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = codec.encode(packed, content.length, Runnable::run)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  private static byte[] decode(Codec codec, byte[] packed) throws IOException {
    try (InputStream in = codec.decode(new ByteArrayInputStream(packed), packed.length, "file")) {
      return in.readAllBytes();
    }
  }

  /** As in a job, any exception of the library's is the file's fault. */
  private static void parquet(byte[] footer, byte[] pages) throws IOException {
    try {
      Formats.get().describeParquet(footer);
      Formats.get().checkParquet(footer, new ByteArrayInputStream(pages));
    } catch (RuntimeException e) {
      throw Formats.blame("file", "Parquet", e);
    }
  }

  private static byte[] pages() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes("PAR1".getBytes(UTF_8));
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, 8, 8)
            .setData_page_header(new DataPageHeader(1, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        out);
    out.writeBytes(new byte[8]);
    return out.toByteArray();
  }

  private static byte[] footer(int end) throws IOException {
    ColumnMetaData column =
        new ColumnMetaData(
            Type.INT64,
            List.of(Encoding.PLAIN),
            List.of("id"),
            CompressionCodec.UNCOMPRESSED,
            1,
            end - 4,
            end - 4,
            4);
    List<SchemaElement> schema =
        List.of(
            new SchemaElement("m").setNum_children(1),
            new SchemaElement("id")
                .setType(Type.INT64)
                .setRepetition_type(FieldRepetitionType.REQUIRED));
    RowGroup rows = new RowGroup(List.of(new ColumnChunk(4).setMeta_data(column)), end, 1);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(new FileMetaData(1, schema, 1, List.of(rows)), out);
    return out.toByteArray();
  }
}
