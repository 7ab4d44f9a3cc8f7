package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Entry;
import dev.barge.store.Threads;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.metadata.Versions;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/**
 * Writes a new, replicated file of at most one block, in two calls fewer than Hadoop's stream leads
 * to: it knows what it has closed, and seldom closes too early. The lease is not renewed.
 */
final class OneBlockOutput extends DFSOutputStream {
  /** Stands for the time of closing, which the NameNode does not tell. */
  private static final long UNKNOWN_TIME = -1;

  private final HdfsFileStatus created;
  private final ReportDelay delay;
  private long closedBytes = -1;

  /** Learns how long DataNodes take to report a block, before which its file cannot be closed. */
  static final class ReportDelay {
    private static final int STEPS_A_MILLISECOND = 32;
    private static final int MAX_STEPS = 40 * STEPS_A_MILLISECOND;

    private final AtomicInteger steps = new AtomicInteger();

    int millis() {
      return steps.get() / STEPS_A_MILLISECOND;
    }

    void learn(boolean wasEnough) {
      steps.updateAndGet(
          now -> wasEnough ? Math.max(0, now - 1) : Math.min(MAX_STEPS, now + STEPS_A_MILLISECOND));
    }
  }

  OneBlockOutput(
      DFSClient client,
      String path,
      HdfsFileStatus created,
      EnumSet<CreateFlag> flags,
      ReportDelay delay) {
    super(
        client,
        path,
        created,
        flags,
        /* progress= */ null,
        client.getConf().createChecksum(null),
        /* favoredNodes= */ null,
        /* createStreamer= */ true);
    this.created = created;
    this.delay = delay;
    start();
  }

  /** The NameNode closes a file only once a DataNode has reported a block of this length. */
  @Override
  protected void completeFile(@Nullable ExtendedBlock block) throws IOException {
    if (block == null || !completeWhenReported(block)) {
      super.completeFile(block);
    }
    closedBytes = block == null ? 0 : block.getNumBytes();
  }

  private boolean completeWhenReported(ExtendedBlock block) throws IOException {
    Threads.sleep(delay.millis());
    boolean done = dfsClient.getNamenode().complete(src, dfsClient.getClientName(), block, fileId);
    delay.learn(done);
    return done;
  }

  /** The file, with no time. Null unless it was closed at this length. */
  synchronized @Nullable Entry closedAt(String path, long length) {
    if (closedBytes != length) {
      return null;
    }
    Entry empty = FileStatuses.ofNameNode(path, created);
    Entry whole = Entry.file(path, length, 0, Versions.ofInode(fileId, length, 0), empty.access());
    return Versions.ofInodeAt(whole.listing(empty.listed()), UNKNOWN_TIME);
  }
}
