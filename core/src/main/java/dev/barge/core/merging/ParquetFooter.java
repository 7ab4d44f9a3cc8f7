package dev.barge.core.merging;

import dev.barge.core.format.Formats;
import dev.barge.core.list.Item;
import dev.barge.core.text.Digest;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The footer of a Parquet file that can be joined with others.
 *
 * @param likeness equal for files that can be joined with each other
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ParquetFooter(byte[] footer, String likeness) {
  static final String LIKENESS_START = "parquet ";

  /** A parsed footer takes about this many times its length. */
  static final int GROWTH = 4;

  private static final int TAIL_BYTES = 8;
  private static final int MAGIC = 0x31524150;

  /** Null if the file cannot be joined. Fails if it is cut short. */
  static @Nullable ParquetFooter of(Item file, Formats.Bytes bytes) throws StoreException {
    try {
      byte[] tail = new byte[TAIL_BYTES];
      bytes.readFully(bytes.length() - TAIL_BYTES, tail, 0, TAIL_BYTES);
      ByteBuffer fields = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
      int length = fields.getInt();
      if (fields.getInt() != MAGIC || length <= 0 || length > bytes.length() - TAIL_BYTES) {
        throw new IOException("it has no footer");
      }
      if (length > Formats.MAX_FOOTER_BYTES) {
        return null;
      }
      byte[] footer = new byte[length];
      bytes.readFully(bytes.length() - TAIL_BYTES - length, footer, 0, length);
      String description = describe(footer);
      return description == null
          ? null
          : new ParquetFooter(footer, LIKENESS_START + Digest.of(List.of(description)));
    } catch (IOException | RuntimeException e) {
      throw Formats.blame(file.uri(), "Parquet", e);
    }
  }

  /** A footer that the library cannot follow may be a newer writer's, which others read. */
  private static @Nullable String describe(byte[] footer) {
    try {
      return Formats.get().describeParquet(footer);
    } catch (IOException | RuntimeException notUnderstood) {
      return null;
    }
  }
}
