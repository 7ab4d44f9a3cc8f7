package dev.barge.formats;

import dev.barge.core.format.Formats;
import dev.barge.store.Spool;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Joins Parquet files by copying their row groups. The footer is handled as it is stored, since a
 * library's model of it adds some types and drops others.
 */
final class Parquet implements Formats.ParquetJoin {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  private final OutputStream out;
  private final byte[] buffer = new byte[64 * 1024];
  private final List<RowGroup> groups = new ArrayList<>();
  private @Nullable FileMetaData first;
  private long position;

  Parquet(OutputStream out) {
    this.out = out;
  }

  static FileMetaData parse(byte[] footer) throws IOException {
    // Unless told the footer's length, the library makes room for whatever a list in it claims.
    return Util.readFileMetaData(new ByteArrayInputStream(footer), footer.length);
  }

  private static byte[] serialize(FileMetaData footer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    return bytes.toByteArray();
  }

  /**
   * All of a footer but its rows. Readers go by the key-value metadata and the writer's name too,
   * as Spark does for old dates and Hive for time zones.
   */
  static @Nullable String describe(byte[] footer) throws IOException {
    FileMetaData file = parse(footer);
    // A field or a value that the library does not know leaves the footer shorter.
    if (file.isSetEncryption_algorithm()
        || !isConsistent(file)
        || serialize(file).length != footer.length) {
      return null;
    }
    if (file.isSetKey_value_metadata()) {
      file.getKey_value_metadata().sort(Comparator.comparing(KeyValue::getKey));
    }
    return new String(
        serialize(file.setNum_rows(0).setRow_groups(List.of())), StandardCharsets.ISO_8859_1);
  }

  private static boolean isConsistent(FileMetaData file) {
    long columns = file.getSchema().stream().skip(1).filter(Parquet::isColumn).count();
    return file.getNum_rows()
            == groupsWithRows(file).stream().mapToLong(RowGroup::getNum_rows).sum()
        && groupsWithRows(file).stream()
            .allMatch(
                group ->
                    group.getColumnsSize() == columns
                        && group.getColumns().stream()
                            .allMatch(
                                chunk ->
                                    chunk.isSetMeta_data()
                                        && (!chunk.isSetFile_path()
                                            || chunk.getFile_path().isEmpty())));
  }

  private static boolean isColumn(SchemaElement element) {
    return element.isSetType() && element.getNum_children() == 0;
  }

  static List<RowGroup> groupsWithRows(FileMetaData file) {
    return file.getRow_groups().stream().filter(group -> group.getNum_rows() > 0).toList();
  }

  /** Some writers give 0 for a dictionary that they do not have. */
  static long startOf(ColumnMetaData column) {
    long dictionary = column.getDictionary_page_offset();
    long data = column.getData_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  @Override
  public void add(byte[] footer, Spool file) throws IOException {
    FileMetaData metadata = parse(footer);
    if (!ParquetPages.agreeWith(metadata, new BufferedInputStream(file.from(0)))) {
      throw new IOException("its pages are not where its footer says");
    }
    if (first == null) {
      first = metadata;
      out.write(MAGIC);
      position = MAGIC.length;
    }
    for (RowGroup group : groupsWithRows(metadata)) {
      group.setFile_offset(position).unsetOrdinal();
      for (ColumnChunk chunk : group.getColumns()) {
        append(chunk, file);
      }
      groups.add(group);
    }
  }

  private void append(ColumnChunk chunk, Spool file) throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    long start = startOf(column);
    long length = column.getTotal_compressed_size();
    for (long done = 0; done < length; done += buffer.length) {
      int count = (int) Math.min(buffer.length, length - done);
      file.copy(start + done, buffer, 0, count);
      out.write(buffer, 0, count);
    }
    if (column.getDictionary_page_offset() == start) {
      column.setDictionary_page_offset(position);
    } else {
      column.unsetDictionary_page_offset();
    }
    column.setData_page_offset(column.getData_page_offset() - start + position);
    position += length;
    // These point at what lies outside the chunk.
    column.unsetIndex_page_offset();
    column.unsetBloom_filter_offset();
    column.unsetBloom_filter_length();
    chunk.setFile_offset(0);
    chunk.unsetColumn_index_offset();
    chunk.unsetColumn_index_length();
    chunk.unsetOffset_index_offset();
    chunk.unsetOffset_index_length();
  }

  @Override
  public void finish() throws IOException {
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    byte[] footer =
        serialize(Objects.requireNonNull(first).setNum_rows(rows).setRow_groups(groups));
    out.write(footer);
    out.write(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(footer.length).array());
    out.write(MAGIC);
  }
}
