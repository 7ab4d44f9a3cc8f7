package dev.barge.store.local;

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

  LocalDownload(Entry file, FileChannel channel, long position) {
    this.file = file;
    this.channel = channel;
    this.position = position;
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
