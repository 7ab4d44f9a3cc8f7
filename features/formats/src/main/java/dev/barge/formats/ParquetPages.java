package dev.barge.formats;

import dev.barge.core.format.Formats;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Goes over a Parquet file's pages without decompressing them. */
final class ParquetPages extends InputStream {
  private final InputStream file;
  private final byte[] buffer = new byte[16 * 1024];
  private long position;

  private ParquetPages(InputStream file) {
    this.file = file;
  }

  /**
   * Whether each column's pages fill the place that the footer gives them. Old writers got that
   * wrong in ways that readers allow for, so only a page that fails its CRC counts as damage.
   */
  static boolean agreeWith(FileMetaData footer, InputStream file) throws IOException {
    List<ColumnMetaData> columns =
        Parquet.groupsWithRows(footer).stream()
            .flatMap(group -> group.getColumns().stream())
            .map(ColumnChunk::getMeta_data)
            .sorted(Comparator.comparingLong(Parquet::startOf))
            .toList();
    ParquetPages pages = new ParquetPages(file);
    try {
      for (ColumnMetaData column : columns) {
        pages.passOver(column);
      }
      return true;
    } catch (CrcMismatch e) {
      throw e;
    } catch (IOException e) {
      Formats.rethrowIfOfStore(e);
      return false;
    }
  }

  private static final class CrcMismatch extends IOException {
    private static final long serialVersionUID = 1;

    CrcMismatch(ColumnMetaData column) {
      super("a page of " + column.getPath_in_schema() + " is not as it was written");
    }
  }

  private void passOver(ColumnMetaData column) throws IOException {
    long end = Parquet.startOf(column) + column.getTotal_compressed_size();
    passOver(Parquet.startOf(column) - position);
    long values = 0;
    while (position < end) {
      PageHeader page = Util.readPageHeader(this);
      int crc = passOver(page.getCompressed_page_size());
      if (page.isSetCrc() && page.getCrc() != crc) {
        throw new CrcMismatch(column);
      }
      if (page.isSetData_page_header()) {
        values += page.getData_page_header().getNum_values();
      } else if (page.isSetData_page_header_v2()) {
        values += page.getData_page_header_v2().getNum_values();
      }
    }
    if (position != end || values != column.getNum_values()) {
      throw new IOException("its pages do not add up");
    }
  }

  /** Returns the CRC of the bytes. */
  private int passOver(long bytes) throws IOException {
    if (bytes < 0) {
      throw new IOException("its pages overlap");
    }
    CRC32 crc = new CRC32();
    for (long left = bytes; left > 0; ) {
      int count = read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        throw new EOFException();
      }
      crc.update(buffer, 0, count);
      left -= count;
    }
    return (int) crc.getValue();
  }

  @Override
  public int read() throws IOException {
    int value = file.read();
    position += value < 0 ? 0 : 1;
    return value;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = file.read(bytes, offset, length);
    position += Math.max(0, count);
    return count;
  }
}
