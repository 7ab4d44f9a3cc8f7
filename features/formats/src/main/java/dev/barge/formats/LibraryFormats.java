package dev.barge.formats;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.barge.core.format.Codec;
import dev.barge.core.format.Formats;
import dev.barge.store.StoreException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.Executor;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Gives each format to its library. */
public final class LibraryFormats implements Formats {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  /** Zstandard gives each of its threads this much at a time, so less gains nothing from them. */
  private static final long ZSTD_JOB_BYTES = 8 << 20;

  @Override
  public InputStream decode(Codec codec, InputStream in) throws IOException {
    requireLoaded(codec);
    return switch (codec) {
      case NONE -> in;
      // The JDK's reader takes a later member that is cut short, or any garbage, for the end.
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(in)
              .setDecompressConcatenated(true)
              .get();
      case ZSTD -> new ZstdInputStreamNoFinalizer(in);
      case SNAPPY -> new SnappyBlocks().decode(in);
      case LZ4 -> new Lz4Blocks().decode(in);
      case BZIP2 ->
          new BZip2CompressorInputStream(
              new BufferedInputStream(in), /* decompressConcatenated= */ true);
      case LZO -> new Lzop.Reader(in);
      case DEFLATE -> new ZlibReader(in);
    };
  }

  @Override
  public OutputStream encode(Codec codec, OutputStream out, long aboutBytes, Executor cores)
      throws IOException {
    requireLoaded(codec);
    return switch (codec) {
      case NONE -> out;
      case ZSTD ->
          new ZstdOutputStreamNoFinalizer(out)
              .setChecksum(true)
              .setWorkers(zstdThreads(aboutBytes));
      default -> new ChunkedEncoder(framing(codec), out, aboutBytes, cores);
    };
  }

  /**
   * These two unpack their native code among the temporary files, which may not allow running it.
   */
  private static void requireLoaded(Codec codec) throws StoreException {
    try {
      if (codec == Codec.ZSTD) {
        com.github.luben.zstd.util.Native.load();
      } else if (codec == Codec.SNAPPY) {
        org.xerial.snappy.Snappy.maxCompressedLength(0);
      }
    } catch (LinkageError | org.xerial.snappy.SnappyError e) {
      throw StoreException.noScratchSpace(
          "cannot load the " + codec.label() + " library from here", new IOException(e));
    }
  }

  private static int zstdThreads(long aboutBytes) {
    return aboutBytes <= ZSTD_JOB_BYTES
        ? 0
        : (int) Math.min(CORES, 1 + aboutBytes / ZSTD_JOB_BYTES);
  }

  private static Framing framing(Codec codec) {
    return switch (codec) {
      case GZIP -> new Deflate(/* gzip= */ true);
      case DEFLATE -> new Deflate(/* gzip= */ false);
      case SNAPPY -> new SnappyBlocks();
      case LZ4 -> new Lz4Blocks();
      case BZIP2 -> new Bzip2();
      case LZO -> new Lzop();
      case NONE, ZSTD -> throw new IllegalArgumentException(codec + " has no chunks");
    };
  }

  @Override
  public long bytesToEncode(Codec codec, long aboutBytes) {
    if (codec == Codec.ZSTD) {
      return (4 << 20) + 2 * ZSTD_JOB_BYTES * zstdThreads(aboutBytes);
    }
    Framing framing = framing(codec);
    return framing.workingBytes()
        * Math.min(ChunkedEncoder.CHUNKS_AHEAD, 1 + aboutBytes / framing.chunkBytes());
  }

  @Override
  public @Nullable String describeParquet(byte[] footer) throws IOException {
    return Parquet.describe(footer);
  }

  @Override
  public boolean checkParquet(byte[] footer, InputStream file) throws IOException {
    return ParquetPages.agreeWith(Parquet.parse(footer), file);
  }

  @Override
  public ParquetJoin joinParquet(OutputStream out) {
    return new Parquet(out);
  }
}
