package dev.barge.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;

/** LZ4, by its native library where there is one. */
final class Lz4Blocks implements HadoopBlocks.BlockCodec {
  private static final byte[] FRAME_MAGIC = {0x04, 0x22, 0x4d, 0x18};
  private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

  /** Hadoop and the lz4 program use one suffix for two framings. */
  static InputStream open(InputStream in) throws IOException {
    byte[] start = in.readNBytes(FRAME_MAGIC.length);
    PushbackInputStream whole = new PushbackInputStream(in, FRAME_MAGIC.length);
    whole.unread(start);
    return Arrays.equals(start, FRAME_MAGIC)
        ? new LZ4FrameInputStream(whole)
        : new HadoopBlocks.Reader(whole, new Lz4Blocks());
  }

  @Override
  public byte[] compress(byte[] content) {
    return LZ4.fastCompressor().compress(content);
  }

  @Override
  public int decompress(byte[] piece, byte[] into) {
    return LZ4.safeDecompressor().decompress(piece, into);
  }
}
