package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.FileTimes;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.HadoopPaths;
import dev.barge.store.hadoop.metadata.InodeAttributes;
import dev.barge.store.hadoop.metadata.Layouts;
import dev.barge.store.hadoop.metadata.Versions;
import dev.barge.store.hadoop.write.AppendUpload;
import dev.barge.store.hadoop.write.ConcatUpload;
import dev.barge.store.hadoop.write.FileOperations;
import dev.barge.store.hadoop.write.WorkFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.crypto.CryptoProtocolVersion;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsCreateModes;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Work files through the NameNode's own protocol, in as few calls as it allows. */
final class HdfsWriter extends WorkFiles {
  /** Enough for several reads to feed each append. */
  private static final long MIN_APPEND_BYTES = 32 << 20;

  private static final long MIN_BULK_BYTES = 2 << 20;

  /** One pipeline's packets in flight. */
  private static final long QUEUE_BYTES = 2200 * 1024;

  private final HdfsClient client;
  private final HdfsOperations files;
  private final HdfsLayouts layouts;
  private final AtomicLong writesStarted = new AtomicLong();
  private final AtomicInteger writesOpen = new AtomicInteger();
  private final Queue<String> leftovers = new ConcurrentLinkedQueue<>();
  private final OneBlockOutput.ReportDelay reportDelay = new OneBlockOutput.ReportDelay();

  HdfsWriter(HdfsClient client, HdfsOperations files) {
    super(files, client.uri(""), client.gate);
    this.client = client;
    this.files = files;
    this.layouts = new HdfsLayouts(client);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    HdfsFileStatus directory = client.status(Names.parent(file.path()));
    ErasureCodingPolicy coding = layouts.coding(file.path(), file.attributes().preserved());
    if ((directory == null || !((FileStatus) directory).isEncrypted()) && !files.scattersParts()) {
      long partBytes = Layouts.wholeBlocks(MIN_PART_BYTES, layouts.blockBytes(file), coding);
      return new ConcatUpload(this, file, partBytes, Map.of());
    }
    // There is no concat in a zone or between subclusters, and erasure coding allows no append.
    return coding == null
        ? new AppendUpload(this, file, file.newWorkFile(), appendBytes(file))
        : new ConcatUpload(this, file, file.size(), Map.of());
  }

  @Override
  protected long appendBytes(NewFile file) throws StoreException {
    return Layouts.wholeBlocks(MIN_APPEND_BYTES, layouts.blockBytes(file), null);
  }

  @Override
  protected boolean checksAppends() {
    return true;
  }

  /** Ledgers may hold parts whose names are wholly random. */
  @Override
  protected boolean hasIndexedParts() {
    return false;
  }

  @Override
  protected StoreException translate(String uri, Throwable failure) {
    return failure instanceof Exception known
        ? HadoopErrors.translate(uri, known)
        : StoreException.explaining(uri, failure);
  }

  long memoryToWrite(String path, long length, Preserved layout) throws StoreException {
    return Layouts.memoryToWrite(Math.min(length, QUEUE_BYTES), layouts.coding(path, layout));
  }

  @Override
  protected Checked write(NewFile file, String work, Payload content) throws IOException {
    OneBlockOutput out = fitsOneBlock(file, content.length()) ? createOneBlock(file, work) : null;
    if (out == null) {
      return super.write(file, work, content);
    }
    fill(
        file,
        out,
        () -> client.createWrappedOutputStream(out, null),
        content.length(),
        content::writeTo);
    Entry closed = out.closedAt(work, content.length());
    if (closed == null) {
      throw StoreException.damaged(uri(file), content.length() + " bytes", "an unfinished file");
    }
    return new Checked(closed, Verification.DATANODE_CRC);
  }

  /** It must also be about to get a time, since that of its closing will not be known. */
  private boolean fitsOneBlock(NewFile file, long length) throws StoreException {
    Long time = givenTime(file);
    return length < Math.min(MIN_BULK_BYTES, layouts.blockBytes(file))
        && time != null
        && time >= 0
        && !client.router.isPresent()
        && layouts.coding(file.path(), file.attributes().preserved()) == null;
  }

  /** Null if Hadoop's own stream must deal with the NameNode's answer. */
  private @Nullable OneBlockOutput createOneBlock(NewFile file, String work) throws IOException {
    discardLeftovers();
    DFSClient writer = client.writer(/* bulk= */ false, file.attributes().preserved());
    String path = HdfsClient.absolute(work);
    FsPermission permission =
        FsCreateModes.applyUMask(permission(file), writer.getConf().getUMask());
    EnumSet<CreateFlag> flags = creationFlags(file);
    short replication = layouts.replication(file);
    long blockBytes = layouts.blockBytes(file);
    HdfsFileStatus created =
        OrNull.ifRefused(
            () ->
                client.call(
                    file.path(),
                    () ->
                        writer
                            .getNamenode()
                            .create(
                                path,
                                permission,
                                writer.getClientName(),
                                new EnumSetWritable<>(flags),
                                /* createParent= */ false,
                                replication,
                                blockBytes,
                                CryptoProtocolVersion.supported(),
                                /* ecPolicyName= */ null,
                                /* storagePolicy= */ null)));
    if (created == null) {
      return null;
    }
    if (created.getErasureCodingPolicy() != null) {
      delete(work);
      return null;
    }
    return new OneBlockOutput(writer, path, created, flags, reportDelay);
  }

  /** DataNodes refuse any packet that fails its CRC. */
  @Override
  protected Verification create(NewFile file, String work, Payload content) throws StoreException {
    discardLeftovers();
    DFSOutputStream created = createAnywhere(file, work, content.length());
    fill(
        file,
        created,
        () -> client.createWrappedOutputStream(created, null),
        content.length(),
        content::writeTo);
    return Verification.DATANODE_CRC;
  }

  private DFSOutputStream createAnywhere(NewFile file, String work, long length)
      throws StoreException {
    try {
      return createStream(file, work, length);
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.NOT_FOUND || !client.router.isPresent()) {
        throw e;
      }
      client.call(
          file.path(),
          () -> client.router.mkdirInAllSubclusters(HdfsClient.absolute(Names.parent(work))));
      return createStream(file, work, length);
    }
  }

  private DFSOutputStream createStream(NewFile file, String work, long length)
      throws StoreException {
    Preserved preserved = file.attributes().preserved();
    long blockBytes = layouts.blockBytes(file);
    short replication = layouts.replication(file);
    FsPermission permission = permission(file);
    EnumSet<CreateFlag> flags = creationFlags(file);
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
                      Layouts.policyName(preserved)));
    } catch (StoreException e) {
      throw Layouts.explain(e, preserved);
    }
  }

  @Override
  protected void append(NewFile file, String work, ByteRange range, FileOperations.Content content)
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
      throw StoreException.unavailable(
          uri(file), "another attempt wrote to its work file meanwhile.");
    }
    fill(file, opened, () -> opened, range.length(), content);
  }

  private static FsPermission permission(NewFile file) {
    return new FsPermission((short) Access.fileMode(file.attributes().access()));
  }

  private static EnumSet<CreateFlag> creationFlags(NewFile file) {
    EnumSet<CreateFlag> flags = flags(file, CreateFlag.CREATE);
    if (Layouts.mustReplicate(file.attributes().preserved())) {
      flags.add(CreateFlag.SHOULD_REPLICATE);
    }
    return flags;
  }

  private static EnumSet<CreateFlag> flags(NewFile file, CreateFlag mode) {
    return file.durable() ? EnumSet.of(mode, CreateFlag.SYNC_BLOCK) : EnumSet.of(mode);
  }

  private void fill(
      NewFile file,
      OutputStream opened,
      Call<OutputStream> encrypting,
      long length,
      FileOperations.Content content)
      throws StoreException {
    long ticket = writesStarted.incrementAndGet();
    boolean startedAlone = writesOpen.incrementAndGet() == 1;
    try (opened;
        OutputStream out = encrypting.run()) {
      // One call for each block, and one to close the file.
      client.expectCalls(new ByteRange(0, length).pieceCount(layouts.blockBytes(file)) + 1);
      content.writeTo(out);
    } catch (IOException | RuntimeException e) {
      StoreException failure = HadoopErrors.translate(uri(file), e);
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

  @Override
  protected Receipt publish(NewFile file, Checked checked) throws StoreException {
    Entry written = checked.entry();
    String work = written.path();
    try {
      long modified = setAttributes(file, written);
      Precondition precondition = file.precondition();
      if (precondition.file() != null) {
        precondition.require(uri(file), HdfsListing.ofFile(client, file.path()));
      }
      client.rename(file.path(), work, file.path(), HadoopPaths.renameOption(precondition));
      return receipt(written, modified);
    } catch (StoreException e) {
      Entry now = files.status(file.path());
      if (now != null && now.isDirectory()) {
        throw StoreException.isADirectory(uri(file));
      }
      // The rename may have happened, and only its reply been lost. Ids repeat across subclusters.
      if (now == null
          || !now.isFile()
          || !Versions.isSameFile(now.version(), written.version())
          || client.status(work) != null) {
        throw HadoopErrors.isNameTaken(e) ? StoreException.preconditionFailed(uri(file)) : e;
      }
      return receipt(written, wantedTime(file, written));
    }
  }

  /** Publishing again finds the file under its new name by its id. */
  @Override
  protected Receipt findPublished(NewFile file, @Nullable Checked work, Checksum crc32c)
      throws StoreException {
    if (work == null) {
      // The parts are not lost if a router merely cannot reach them.
      client.requireAllSubclusters(file.newWorkFile());
      throw StoreException.damaged(uri(file), file.size() + " bytes", "no file");
    }
    return publish(file, work);
  }

  private static Receipt receipt(Entry written, long modified) {
    return new Receipt(Verification.DATANODE_CRC, Versions.withTime(written.version(), modified));
  }

  private static @Nullable Long givenTime(NewFile file) {
    Long preserved = file.attributes().preserved().number(Attribute.TIMES);
    return preserved != null ? preserved : file.attributes().modifiedMillis();
  }

  private static long wantedTime(NewFile file, Entry written) {
    return Objects.requireNonNullElse(givenTime(file), written.modifiedMillis());
  }

  /** Returns the time that the work file has then, which is part of its version. */
  private long setAttributes(NewFile file, Entry written) throws StoreException {
    InodeAttributes attributes = HdfsInode.attributes(client, file.path(), written.path());
    Preserved preserved = file.attributes().preserved();
    long modified = wantedTime(file, written);
    if (!preserved.has(Attribute.TIMES) && modified != written.modifiedMillis()) {
      if (modified < 0) {
        throw FileTimes.outOfRange(uri(file), modified);
      }
      try {
        attributes.setTime(modified);
      } catch (StoreException e) {
        // A default ACL can leave the owner no right to, and that must not keep the file out.
        if (e.kind() != StoreException.Kind.DENIED && e.kind() != StoreException.Kind.INVALID) {
          throw e;
        }
        modified =
            translating(file, () -> requireLength(file, written.path(), written.size()))
                .modifiedMillis();
      }
    }
    if (!preserved.has(Attribute.MODE)) {
      restoreGroupAccess(written, file.attributes().access());
    }
    if (!preserved.isEmpty()) {
      Preserved now = written.listed().with(Attribute.XATTR, AttributeText.NONE);
      attributes.apply(/* isDirectory= */ false, now, preserved);
    }
    return modified;
  }

  @Override
  public void delete(String path) throws StoreException {
    client.call(path, () -> client.delete(HdfsClient.absolute(path), false));
  }

  @Override
  public boolean discard(String work, Exception failure) {
    boolean gone = super.discard(work, failure);
    if (!gone) {
      leftovers.add(work);
    }
    return gone;
  }

  /** If a retry succeeds the job has no failure, and no later run looks for what the last left. */
  private void discardLeftovers() throws StoreException {
    for (String work = leftovers.poll(); work != null; work = leftovers.poll()) {
      try {
        delete(work);
      } catch (StoreException e) {
        if (!e.isAnswer()) {
          leftovers.add(work);
          throw e;
        }
      }
    }
  }
}
