package dev.barge.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;

/** LZ4, by its native library where there is one. */
final class Lz4Blocks extends HadoopBlocks {
  private static final byte[] FRAME_MAGIC = {0x04, 0x22, 0x4d, 0x18};
  private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

  /** Hadoop and the lz4 program use one suffix for two framings. */
  @Override
  InputStream decode(InputStream in) throws IOException {
    byte[] start = in.readNBytes(FRAME_MAGIC.length);
    PushbackInputStream whole = new PushbackInputStream(in, FRAME_MAGIC.length);
    whole.unread(start);
    return Arrays.equals(start, FRAME_MAGIC) ? new LZ4FrameInputStream(whole) : super.decode(whole);
  }

  @Override
  public byte[] compress(byte[] chunk, byte[] before) {
    return LZ4.fastCompressor().compress(chunk);
  }

  @Override
  int decompress(byte[] piece, byte[] into) {
    return LZ4.safeDecompressor().decompress(piece, into);
  }
}
