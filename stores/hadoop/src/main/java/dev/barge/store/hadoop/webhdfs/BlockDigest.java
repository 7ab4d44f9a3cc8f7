package dev.barge.store.hadoop.webhdfs;

import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.Hasher;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * The only checksum that WebHDFS gives: the MD5 of each block's MD5 of its chunks' CRCs. It
 * compares with no other store's, but can be computed from bytes that go by.
 */
final class BlockDigest {
  private static final Pattern NAME =
      Pattern.compile("MD5-of-(\\d{1,15})MD5-of-([1-9]\\d{0,8})CRC32(C?)");
  private static final int USUAL_CHUNK_BYTES = 512;

  /** Those of the chunk size and the chunks in a block. */
  private static final int DIGITS_BEFORE_MD5 = 24;

  /** Hadoop digests the whole of a buffer that starts at this size and doubles. */
  private static final int FIRST_BUFFER_BYTES = 32;

  private final int chunkBytes;
  private final long chunksInBlock;
  private final java.util.zip.Checksum crc;
  private final ByteBuffer crcs = ByteBuffer.allocate(4096);
  private final ByteArrayOutputStream blocks = new ByteArrayOutputStream();
  private Hasher block = Algorithm.MD5.newHasher();
  private int bytesInChunk;
  private long chunks;

  /** A checksum as the server gives it. */
  record Stored(String algorithm, String hex) {
    /** Matches nothing. */
    static final Stored NONE = new Stored("", "");

    boolean matches(BlockDigest computed) {
      return hex.startsWith(computed.finish(), DIGITS_BEFORE_MD5);
    }
  }

  /** A file of one block has 0 for {@code chunksInBlock}. */
  private BlockDigest(int chunkBytes, long chunksInBlock, boolean castagnoli) {
    this.chunkBytes = chunkBytes;
    this.chunksInBlock = chunksInBlock;
    this.crc = castagnoli ? new CRC32C() : new CRC32();
  }

  /** For a new file, on a cluster with the usual settings. */
  static BlockDigest usual(long blockBytes) {
    return new BlockDigest(USUAL_CHUNK_BYTES, blockBytes / USUAL_CHUNK_BYTES, true);
  }

  /** A checksum of another kind gets one that will not match it. */
  static BlockDigest like(Stored stored) {
    Matcher name = NAME.matcher(stored.algorithm());
    return name.matches()
        ? new BlockDigest(
            Integer.parseInt(name.group(2)),
            Long.parseLong(name.group(1)),
            !name.group(3).isEmpty())
        : usual(0);
  }

  void update(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, chunkBytes - bytesInChunk);
      crc.update(bytes, offset + done, count);
      done += count;
      bytesInChunk += count;
      if (bytesInChunk == chunkBytes) {
        endChunk();
      }
    }
  }

  private void endChunk() {
    crcs.putInt((int) crc.getValue());
    crc.reset();
    bytesInChunk = 0;
    if (++chunks == chunksInBlock) {
      endBlock();
    } else if (!crcs.hasRemaining()) {
      drain();
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // It was allocated here.
  private void drain() {
    block.update(crcs.array(), 0, crcs.position());
    crcs.clear();
  }

  private void endBlock() {
    drain();
    blocks.writeBytes(block.finish().bytes());
    block = Algorithm.MD5.newHasher();
    chunks = 0;
  }

  private String finish() {
    if (bytesInChunk > 0) {
      endChunk();
    }
    if (chunks > 0) {
      endBlock();
    }
    int padded = FIRST_BUFFER_BYTES;
    while (padded < blocks.size()) {
      padded *= 2;
    }
    return Algorithm.MD5.of(Arrays.copyOf(blocks.toByteArray(), padded)).hex();
  }

  /** Digests what is written on its way. */
  OutputStream before(OutputStream target) {
    return new ArrayOutput() {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        update(bytes, offset, length);
        target.write(bytes, offset, length);
      }
    };
  }
}
