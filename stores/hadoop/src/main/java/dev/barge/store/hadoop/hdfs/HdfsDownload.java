package dev.barge.store.hadoop.hdfs;

import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopErrors;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.DFSStripedInputStream;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads a range of an HDFS file. The client checks every chunk against its stored CRC. */
final class HdfsDownload implements Download {
  private static final int MIN_POSITIONED_READ_BYTES = 4 << 20;

  private final HdfsClient client;
  private final String uri;
  private final Entry file;
  private final Details details;
  private final HdfsDataInputStream stream;
  private final boolean striped;
  private final long end;
  private long position;
  private boolean streaming;

  private HdfsDownload(
      HdfsClient client, Entry file, DFSInputStream blocks, ByteRange range, Details details)
      throws IOException {
    this.client = client;
    this.uri = client.uri(file.path());
    this.file = file;
    this.details = details;
    this.stream = client.createWrappedInputStream(blocks);
    this.striped = blocks instanceof DFSStripedInputStream;
    this.position = range.offset();
    this.end = range.end();
  }

  static HdfsDownload open(
      HdfsClient client, Entry file, ByteRange range, LocatedBlocks blocks, Details details)
      throws StoreException {
    String path = HdfsClient.absolute(file.path());
    return client.withBlocks(
        file,
        endingAt(range.end(), blocks),
        () -> new HdfsDownload(client, file, client.open(path), range, details));
  }

  /**
   * A stream has the DataNode send the rest of the block, wanted or not, so the block is cut short.
   */
  private static LocatedBlocks endingAt(long end, LocatedBlocks blocks) {
    for (LocatedBlock block : blocks.getLocatedBlocks()) {
      if (!block.isStriped() && block.getStartOffset() < end) {
        block.getBlock().setNumBytes(Math.min(block.getBlockSize(), end - block.getStartOffset()));
      }
    }
    return blocks;
  }

  @Override
  public Details details() {
    return details;
  }

  /** A positioned read costs a request, so it suits only large buffers. */
  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    try {
      // Streaming an erasure-coded file takes a whole stripe of memory outside the budget.
      if (!streaming && !striped && length < Math.min(end - position, MIN_POSITIONED_READ_BYTES)) {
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
      StoreException failure = HadoopErrors.translate(uri, e);
      if (e instanceof ChecksumException || (HadoopErrors.lacksBlocks(e) && isLost())) {
        throw new StoreException(StoreException.Kind.LOST, uri, failure.reason(), e);
      }
      if (HadoopErrors.lacksBlocks(e)) {
        new HdfsProbes(client).reachDataNode(file, position);
      }
      throw failure;
    }
  }

  /** DataNodes that are only out of reach give the same error, so the NameNode must confirm it. */
  private boolean isLost() throws StoreException {
    String path = HdfsClient.absolute(file.path());
    LocatedBlocks blocks =
        client.call(file.path(), () -> client.getLocatedBlocks(path, position, end - position));
    return blocks != null
        && blocks.getLocatedBlocks().stream()
            .anyMatch(block -> isLost(block, blocks.getErasureCodingPolicy()));
  }

  private static boolean isLost(LocatedBlock block, @Nullable ErasureCodingPolicy coding) {
    if (coding == null || !(block instanceof LocatedStripedBlock group)) {
      return block.isCorrupt() || block.getLocations().length == 0;
    }
    byte[] indices = group.getBlockIndices();
    long present = IntStream.range(0, indices.length).map(i -> indices[i]).distinct().count();
    long cells = (block.getBlockSize() + coding.getCellSize() - 1) / coding.getCellSize();
    return block.isCorrupt() || present < Math.min(cells, coding.getNumDataUnits());
  }

  @Override
  public void close() {
    // Nothing was written, so a failure does not matter.
    IOUtils.closeStream(stream);
  }
}
