package dev.barge.core.format;

import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The libraries for codecs and Parquet. Found by {@link ServiceLoader}, when first needed. */
public interface Formats {
  /** The most that a Parquet footer may have, and all the footers of one merged file together. */
  int MAX_FOOTER_BYTES = 16 << 20;

  static Formats get() {
    return Objects.requireNonNull(FormatsHolder.FORMATS, "barge-formats is not on the class path");
  }

  /** Refuses a job that needs the libraries, if they are not on the class path. */
  static void requirePresent() throws StoreException {
    if (FormatsHolder.FORMATS == null) {
      throw StoreException.invalid(
          "the job", "needs barge-formats on the class path, to merge or recompress.");
    }
  }

  private static @Nullable StoreException ofStore(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StoreException found) {
        return found;
      }
    }
    return null;
  }

  /** Tells a store's failure, which a library only passes on, from a complaint of its own. */
  static void rethrowIfOfStore(Exception failure) throws StoreException {
    StoreException found = ofStore(failure);
    if (found != null) {
      throw found;
    }
  }

  /** A library's complaint as the file's fault, unless it only passes on a store's failure. */
  static StoreException blame(String uri, String format, Exception failure) {
    StoreException found = ofStore(failure);
    if (found != null) {
      return found;
    }
    return StoreException.failed(
        uri,
        "is truncated or damaged, or is not %s data (%s). Mend it, or --exclude it."
            .formatted(
                format,
                failure instanceof EOFException
                    ? "it ends early"
                    : StoreException.summary(failure)),
        failure);
  }

  /** Decompresses every stream that the input has, and fails if one is cut short. */
  InputStream decode(Codec codec, InputStream in) throws IOException;

  /**
   * Compresses, and ends the stream when it is closed. Equal content gives equal bytes.
   *
   * @param aboutBytes how much will be written
   * @param cores runs work beside the caller's
   */
  OutputStream encode(Codec codec, OutputStream out, long aboutBytes, Executor cores)
      throws IOException;

  long bytesToEncode(Codec codec, long aboutBytes);

  /** Text that is equal for Parquet files that can be joined; null if this one cannot be. */
  @Nullable String describeParquet(byte[] footer) throws IOException;

  /**
   * Reads a Parquet file from its start, and says whether its pages are where its footer has them.
   * Fails if one disagrees with its CRC.
   */
  boolean checkParquet(byte[] footer, InputStream file) throws IOException;

  ParquetJoin joinParquet(OutputStream out);

  /** Puts the row groups of Parquet files in one, without decoding them. */
  interface ParquetJoin {
    void add(byte[] footer, Spool file) throws IOException;

    void finish() throws IOException;
  }

  /** A file that can be read in any order. */
  interface Bytes {
    long length();

    void readFully(long position, byte[] into, int offset, int length) throws IOException;
  }
}
