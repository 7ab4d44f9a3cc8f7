package dev.barge.formats;

import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** LZO in the framing of the lzop program, which Hadoop's LzopCodec reads. */
final class Lzop implements Framing {
  private static final byte[] MAGIC = {(byte) 0x89, 'L', 'Z', 'O', 0, '\r', '\n', 0x1a, '\n'};
  private static final int VERSION = 0x1010;
  private static final int LIBRARY_VERSION = 0x2050;
  private static final int VERSION_TO_READ = 0x0940;
  private static final int LZO1X_1 = 1;
  private static final int LZO1X_999 = 3;
  private static final int LEVEL = 5;
  private static final int REGULAR_FILE = 0100644;

  // Flags: which checksums blocks have, of their content and as compressed, and what the header
  // has.
  private static final int ADLER32_OF_CONTENT = 0x1;
  private static final int ADLER32_OF_PACKED = 0x2;
  private static final int CRC32_OF_CONTENT = 0x100;
  private static final int CRC32_OF_PACKED = 0x200;
  private static final int EXTRA_FIELD_PARTS_OR_FILTER = 0x40 | 0x400 | 0x800;
  private static final int CRC32_OF_HEADER = 0x1000;

  @Override
  public void start(OutputStream out) throws IOException {
    // The times and the length of the name stay zero.
    ByteBuffer header = ByteBuffer.allocate(Reader.HEADER_BYTES);
    header
        .putShort((short) VERSION)
        .putShort((short) LIBRARY_VERSION)
        .putShort((short) VERSION_TO_READ);
    header.put((byte) LZO1X_1).put((byte) LEVEL).putInt(ADLER32_OF_CONTENT).putInt(REGULAR_FILE);
    out.write(MAGIC);
    out.write(header.array());
    new DataOutputStream(out).writeInt(sum(new Adler32(), header.array()));
  }

  private static int sum(java.util.zip.Checksum checksum, byte[] bytes) {
    checksum.update(bytes);
    return (int) checksum.getValue();
  }

  @Override
  public byte[] compress(byte[] chunk, byte[] before) {
    LzoCompressor compressor = new LzoCompressor();
    byte[] packed = new byte[compressor.maxCompressedLength(chunk.length)];
    int length = compressor.compress(chunk, 0, chunk.length, packed, 0, packed.length);
    boolean gains = length < chunk.length;
    int stored = gains ? length : chunk.length;
    return ByteBuffer.allocate(12 + stored)
        .putInt(chunk.length)
        .putInt(stored)
        .putInt(sum(new Adler32(), chunk))
        .put(gains ? packed : chunk, 0, stored)
        .array();
  }

  @Override
  public void end(OutputStream out) throws IOException {
    out.write(new byte[Integer.BYTES]);
  }

  /** Checks every checksum, and that each stream has its end. */
  static final class Reader extends BlockReader {
    private static final int HEADER_BYTES = 25;

    private final DataInputStream in;
    private boolean inStream;
    private int flags;

    Reader(InputStream in) {
      this.in = new DataInputStream(in);
    }

    @Override
    @Nullable ByteBuffer nextBlock() throws IOException {
      if (!inStream && !readHeader()) {
        return null;
      }
      int length = requireLength(in.readInt());
      inStream = length > 0;
      if (!inStream) {
        return ByteBuffer.allocate(0);
      }
      int stored = in.readInt();
      int adler = has(ADLER32_OF_CONTENT) ? in.readInt() : 0;
      int crc = has(CRC32_OF_CONTENT) ? in.readInt() : 0;
      int packedAdler = stored < length && has(ADLER32_OF_PACKED) ? in.readInt() : 0;
      int packedCrc = stored < length && has(CRC32_OF_PACKED) ? in.readInt() : 0;
      byte[] content = readFully(in, stored);
      if (stored < length) {
        byte[] packed = content;
        require(!has(ADLER32_OF_PACKED) || packedAdler == sum(new Adler32(), packed));
        require(!has(CRC32_OF_PACKED) || packedCrc == sum(new CRC32(), packed));
        content = new byte[length];
        require(new LzoDecompressor().decompress(packed, 0, stored, content, 0, length) == length);
      }
      require(content.length == length);
      require(!has(ADLER32_OF_CONTENT) || adler == sum(new Adler32(), content));
      require(!has(CRC32_OF_CONTENT) || crc == sum(new CRC32(), content));
      return ByteBuffer.wrap(content);
    }

    private boolean readHeader() throws IOException {
      byte[] magic = in.readNBytes(MAGIC.length);
      if (magic.length == 0) {
        return false;
      }
      if (!Arrays.equals(magic, MAGIC)) {
        throw new IOException("it is not in the framing of lzop");
      }
      ByteBuffer header = ByteBuffer.wrap(readFully(in, HEADER_BYTES));
      flags = header.getInt(8);
      int method = header.get(6);
      if (header.getShort(0) < VERSION_TO_READ
          || method < LZO1X_1
          || method > LZO1X_999
          || has(EXTRA_FIELD_PARTS_OR_FILTER)) {
        throw new IOException("it has a feature of lzop that Hadoop does not read");
      }
      java.util.zip.Checksum checksum = has(CRC32_OF_HEADER) ? new CRC32() : new Adler32();
      checksum.update(header.array());
      require(sum(checksum, readFully(in, header.get(HEADER_BYTES - 1) & 0xff)) == in.readInt());
      return true;
    }

    private boolean has(int flag) {
      return (flags & flag) != 0;
    }

    private static void require(boolean sound) throws IOException {
      if (!sound) {
        throw new IOException("a checksum or a length does not agree");
      }
    }
  }
}
