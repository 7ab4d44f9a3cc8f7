package dev.barge.store.local;

import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads a local file from an offset. */
final class LocalDownload implements Download {
  /** The JDK keeps a native buffer of each thread's largest read. */
  static final int MAX_READ_BYTES = 256 * 1024;

  private final Entry file;
  private final FileChannel channel;
  private long position;

  private LocalDownload(Entry file, FileChannel channel, long position) {
    this.file = file;
    this.channel = channel;
    this.position = position;
  }

  /** Takes over the channel. Some virtual and mounted files hold more than their size says. */
  static Download of(Entry file, FileChannel channel, ByteRange range) throws IOException {
    try {
      if (range.offset() + range.length() == file.size()
          && channel.read(ByteBuffer.allocate(1), file.size()) > 0
          && channel.size() == file.size()) {
        throw StoreException.failed(
            LocalFiles.uri(file.path()),
            "has more bytes than its size says, as a virtual file may. Pipe it to barge cp -, or --exclude it.");
      }
      return new LocalDownload(file, channel, range.offset());
    } catch (IOException e) {
      LocalFiles.release(channel);
      throw e;
    }
  }

  @Override
  public Details details() {
    return Details.of(file);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    try {
      int count =
          channel.read(ByteBuffer.wrap(buffer, offset, Math.min(length, MAX_READ_BYTES)), position);
      position += Math.max(count, 0);
      return count;
    } catch (IOException e) {
      throw LocalFiles.translate(LocalFiles.uri(file.path()), e);
    }
  }

  @Override
  public void close() {
    LocalFiles.release(channel);
  }
}
