package dev.barge.store.hadoop;

import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.FileTimes;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes hidden work files, and renames them into place. */
final class HdfsWriter {
  private static final long MIN_BULK_BYTES = 2 << 20;

  /** One pipeline's packets in flight. */
  private static final long QUEUE_BYTES = 2200 * 1024;

  private final HdfsClient client;
  private final HdfsLayouts layouts;
  private final HdfsAttributes attributes;
  private final AtomicLong writesStarted = new AtomicLong();
  private final AtomicInteger writesOpen = new AtomicInteger();
  private final Queue<String> undiscarded = new ConcurrentLinkedQueue<>();
  private volatile boolean scattersChunks;

  HdfsWriter(HdfsClient client) {
    this.client = client;
    this.layouts = new HdfsLayouts(client);
    this.attributes = new HdfsAttributes(client);
  }

  HdfsLayouts layouts() {
    return layouts;
  }

  /** Whether a router has been seen to put one file's chunks in several subclusters. */
  boolean scattersChunks() {
    return scattersChunks;
  }

  void noteScatteredChunks() {
    scattersChunks = true;
  }

  long memoryToWrite(String path, long length, Preserved layout) throws StoreException {
    return HadoopSupport.memoryToWrite(Math.min(length, QUEUE_BYTES), layouts.coding(path, layout));
  }

  /** Writes and closes a work file. DataNodes refuse any packet that fails its CRC. */
  HdfsFileStatus write(NewFile file, String work, Payload content) throws StoreException {
    discardLeftovers();
    DFSOutputStream created = createAnywhere(file, work, content.length());
    fill(
        file,
        created,
        () -> client.createWrappedOutputStream(created, null),
        content.length(),
        content::writeTo);
    // The client's close() hides some failures of the pipeline.
    return client.router().isPresent()
        ? requireOwnBytes(file, work, content)
        : requireLength(file, work, content.length());
  }

  /**
   * A router may send a new file's first block, or the call that closes an empty one, to a file
   * with the same id in another subcluster.
   */
  private HdfsFileStatus requireOwnBytes(NewFile file, String work, Payload content)
      throws StoreException {
    String uri = client.uri(file.path());
    if (content.length() == 0
        && !client.call(file.path(), () -> client.isFileClosed(HdfsClient.absolute(work)))) {
      throw StoreException.damaged(uri, "an empty file", "an open one");
    }
    HdfsFileStatus written = requireLength(file, work, content.length());
    Checksum sent = content.checksum(Algorithm.CRC32C);
    Checksum stored = content.length() == 0 ? sent : crc32c(work, written);
    if (!stored.equals(sent)) {
      throw StoreException.damaged(uri, sent, stored);
    }
    return written;
  }

  /** By reading, where the cluster keeps no CRC32C of the content. */
  Checksum crc32c(String work, HdfsFileStatus status) throws StoreException {
    Checksum stored = CompositeCrcs.of(client, work, status);
    if (stored != null && stored.algorithm() == Algorithm.CRC32C) {
      return stored;
    }
    return client.readCrc32c(work, new ByteRange(0, status.getLen()));
  }

  private DFSOutputStream createAnywhere(NewFile file, String work, long length)
      throws StoreException {
    try {
      return create(file, work, length);
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.NOT_FOUND || !client.router().isPresent()) {
        throw e;
      }
      client.call(
          file.path(), () -> client.router().spread(HdfsClient.absolute(Names.parent(work))));
      return create(file, work, length);
    }
  }

  private DFSOutputStream create(NewFile file, String work, long length) throws StoreException {
    Preserved preserved = file.attributes().preserved();
    long blockBytes = layouts.blockBytes(file);
    short replication = layouts.replication(file);
    FsPermission permission = new FsPermission((short) Access.fileMode(file.attributes().access()));
    EnumSet<CreateFlag> flags = flags(file, CreateFlag.CREATE);
    if (HdfsLayouts.mustReplicate(preserved)) {
      flags.add(CreateFlag.SHOULD_REPLICATE);
    }
    try {
      return client.call(
          file.path(),
          () ->
              client
                  .writer(length >= MIN_BULK_BYTES, preserved)
                  .create(
                      HdfsClient.absolute(work),
                      permission,
                      flags,
                      /* createParent= */ false,
                      replication,
                      blockBytes,
                      /* progress= */ null,
                      client.getConf().getIoBufferSize(),
                      /* checksumOpt= */ null,
                      /* favoredNodes= */ null,
                      HdfsLayouts.policyName(preserved)));
    } catch (StoreException e) {
      throw HdfsLayouts.explain(e, preserved);
    }
  }

  /** Adds the range to a closed work file that ends where it starts, and closes that again. */
  void append(NewFile file, String work, ByteRange range, Appender.Bytes content)
      throws StoreException {
    HdfsDataOutputStream opened =
        client.call(
            file.path(),
            () ->
                client
                    .writer(/* bulk= */ true, file.attributes().preserved())
                    .append(
                        HdfsClient.absolute(work),
                        client.getConf().getIoBufferSize(),
                        flags(file, CreateFlag.APPEND),
                        /* progress= */ null,
                        /* statistics= */ null));
    // Only now that the lease is ours can no other attempt move the end.
    long end = opened.getPos();
    if (end != range.offset()) {
      IOUtils.closeStream(opened);
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE,
          client.uri(file.path()),
          "another attempt wrote to its work file meanwhile.");
    }
    fill(file, opened, () -> opened, range.length(), content);
  }

  private static EnumSet<CreateFlag> flags(NewFile file, CreateFlag mode) {
    return file.durable() ? EnumSet.of(mode, CreateFlag.SYNC_BLOCK) : EnumSet.of(mode);
  }

  private void fill(
      NewFile file,
      OutputStream opened,
      HdfsClient.Call<OutputStream> encrypting,
      long length,
      Appender.Bytes content)
      throws StoreException {
    long ticket = writesStarted.incrementAndGet();
    boolean startedAlone = writesOpen.incrementAndGet() == 1;
    try (opened;
        OutputStream out = encrypting.run()) {
      // One call for each block, and one to close the file.
      client.expectCalls(new ByteRange(0, length).pieceCount(layouts.blockBytes(file)) + 1);
      content.writeTo(out);
    } catch (IOException | RuntimeException e) {
      StoreException failure = HdfsErrors.translate(client.uri(file.path()), e);
      // Every open file is charged a whole block, so our other writes may be what fills the quota.
      if (failure.kind() == StoreException.Kind.NO_SPACE
          && !(startedAlone && writesStarted.get() == ticket)) {
        throw new StoreException(
            StoreException.Kind.THROTTLED, failure.subject(), failure.reason(), e);
      }
      throw failure;
    } finally {
      writesOpen.decrementAndGet();
    }
  }

  HdfsFileStatus requireLength(NewFile file, String work, long length) throws StoreException {
    HdfsFileStatus status = client.status(work);
    if (status == null || status.getLen() != length) {
      throw StoreException.damaged(
          client.uri(file.path()), length + " bytes", status == null ? "no file" : status.getLen());
    }
    return status;
  }

  /** {@code written} may be from before an earlier try, which set some of the attributes. */
  Receipt publishParts(NewFile file, String work, HdfsFileStatus written) throws StoreException {
    HdfsFileStatus now = file.attributes().preserved().isEmpty() ? null : client.status(work);
    return publish(file, work, now != null ? now : written);
  }

  Receipt publish(NewFile file, String work, HdfsFileStatus written) throws StoreException {
    try {
      long modified = setAttributes(file, work, written);
      Precondition precondition = file.precondition();
      if (precondition.file() != null) {
        precondition.require(client.uri(file.path()), HdfsListing.ofFile(client, file.path()));
      }
      client.rename(file.path(), work, file.path(), HadoopSupport.renameOption(precondition));
      return receipt(written, modified);
    } catch (StoreException e) {
      HdfsFileStatus now = client.status(file.path());
      if (now != null && now.isDirectory()) {
        throw StoreException.isADirectory(client.uri(file.path()));
      }
      // The rename may have happened, and only its reply been lost. Ids repeat across subclusters.
      if (now == null || now.getFileId() != written.getFileId() || client.status(work) != null) {
        throw HdfsErrors.isNameTaken(e)
            ? StoreException.preconditionFailed(client.uri(file.path()))
            : e;
      }
      return receipt(written, wantedTime(file, written));
    }
  }

  private static Receipt receipt(HdfsFileStatus written, long modified) {
    return new Receipt(Verification.DATANODE_CRC, HdfsEntries.version(written, modified));
  }

  private static long wantedTime(NewFile file, HdfsFileStatus written) {
    Long modified = file.attributes().preserved().number(Attribute.TIMES);
    modified = modified != null ? modified : file.attributes().modifiedMillis();
    return modified != null ? modified : written.getModificationTime();
  }

  /** Returns the time that the work file has then, which is part of its version. */
  private long setAttributes(NewFile file, String work, HdfsFileStatus written)
      throws StoreException {
    Preserved preserved = file.attributes().preserved();
    long modified = wantedTime(file, written);
    if (!preserved.has(Attribute.TIMES) && modified != written.getModificationTime()) {
      if (modified < 0) {
        throw FileTimes.outOfRange(client.uri(file.path()), modified);
      }
      try {
        attributes.of(file.path(), work).setTime(modified);
      } catch (StoreException e) {
        // A default ACL can leave the owner no right to, and that must not keep the file out.
        if (e.kind() != StoreException.Kind.DENIED && e.kind() != StoreException.Kind.INVALID) {
          throw e;
        }
        modified = written.getModificationTime();
      }
    }
    if (!preserved.has(Attribute.MODE)) {
      restoreGroupAccess(work, written, file.attributes().access());
    }
    if (!preserved.isEmpty()) {
      Preserved now = HdfsAttributes.listed(written).with(Attribute.XATTR, AttributeText.NONE);
      attributes.of(file.path(), work).apply(/* isDirectory= */ false, now, preserved);
    }
    return modified;
  }

  void restoreGroupAccess(String path, HdfsFileStatus created, @Nullable Access access)
      throws StoreException {
    if (access == null
        || access.groupOnlyBits() == 0
        || hasAcl(created)
        || !created.getGroup().equals(access.group())) {
      return;
    }
    int bits = access.groupOnlyBits() & ~client.getConf().getUMask().toShort();
    FsPermission wider = new FsPermission((short) (created.getPermission().toShort() | bits));
    client.call(
        path,
        () -> {
          client.setPermission(HdfsClient.absolute(path), wider);
          return true;
        });
  }

  static boolean hasAcl(HdfsFileStatus status) {
    return ((FileStatus) status).hasAcl();
  }

  void delete(String path) throws StoreException {
    client.call(path, () -> client.delete(HdfsClient.absolute(path), false));
  }

  /** Removes a work file after a failure, which may have been an interruption. */
  void discard(String work, StoreException failure) {
    boolean interrupted = Thread.interrupted();
    try {
      delete(work);
    } catch (StoreException cleanup) {
      failure.addSuppressed(cleanup);
      undiscarded.add(work);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** If a retry succeeds the job has no failure, and no later run looks for what the last left. */
  private void discardLeftovers() throws StoreException {
    for (String work = undiscarded.poll(); work != null; work = undiscarded.poll()) {
      try {
        delete(work);
      } catch (StoreException e) {
        if (!e.isAnswer()) {
          undiscarded.add(work);
          throw e;
        }
      }
    }
  }
}
