package dev.barge.store.hadoop;

import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.IOException;
import org.apache.hadoop.hdfs.DFSStripedInputStream;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;

/** Reads a range of an HDFS file. The client checks every chunk against its stored CRC. */
final class HdfsDownload implements Download {
  private static final int MIN_POSITIONED_READ_BYTES = 4 << 20;

  private final String uri;
  private final Entry file;
  private final HdfsDataInputStream stream;
  private final long end;
  private long position;
  private boolean streaming;

  private HdfsDownload(String uri, Entry file, HdfsDataInputStream stream, ByteRange range) {
    this.uri = uri;
    this.file = file;
    this.stream = stream;
    this.position = range.offset();
    this.end = range.end();
  }

  static HdfsDownload open(HdfsClient client, Entry file, ByteRange range) throws StoreException {
    String uri = client.uri(file.path());
    try {
      HdfsDataInputStream stream =
          client.call(
              file.path(),
              () -> client.createWrappedInputStream(client.open(HdfsClient.absolute(file.path()))));
      return new HdfsDownload(uri, file, stream, range);
    } catch (StoreException e) {
      throw e.kind() == StoreException.Kind.NOT_FOUND ? StoreException.vanished(uri) : e;
    }
  }

  @Override
  public Details details() {
    return Details.of(file);
  }

  /**
   * A streaming read makes the DataNode send the rest of the block, wanted or not. A positioned one
   * gets exact bytes and keeps the connection, but costs a request, so it suits large buffers.
   */
  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    try {
      // Streaming an erasure-coded file takes a whole stripe of memory outside the budget.
      if (!streaming
          && !(stream.getWrappedStream() instanceof DFSStripedInputStream)
          && length < Math.min(end - position, MIN_POSITIONED_READ_BYTES)) {
        streaming = true;
        stream.seek(position);
      }
      int count =
          streaming
              ? stream.read(buffer, offset, length)
              : stream.read(position, buffer, offset, length);
      position += Math.max(count, 0);
      return count;
    } catch (IOException | RuntimeException e) {
      throw HdfsErrors.translate(uri, e);
    }
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException ignored) {
      // Nothing was written.
    }
  }
}
