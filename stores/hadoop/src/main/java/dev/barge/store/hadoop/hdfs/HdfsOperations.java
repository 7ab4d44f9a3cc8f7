package dev.barge.store.hadoop.hdfs;

import static dev.barge.store.hadoop.hdfs.HdfsClient.absolute;

import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.write.ConcatFallback;
import dev.barge.store.hadoop.write.FileOperations;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** The plain calls that writing takes, in the NameNode's own protocol. */
final class HdfsOperations implements FileOperations {
  private final HdfsClient client;
  private volatile boolean scattersParts;

  HdfsOperations(HdfsClient client) {
    this.client = client;
  }

  /** Whether a router has been seen to put one file's parts in several subclusters. */
  boolean scattersParts() {
    return scattersParts;
  }

  @Override
  public @Nullable Entry status(String path) throws StoreException {
    HdfsFileStatus status = client.status(path);
    return status == null ? null : FileStatuses.ofNameNode(path, status);
  }

  @Override
  public boolean isOpen(String path) throws StoreException {
    return !client.call(path, () -> client.isFileClosed(absolute(path)));
  }

  @Override
  public void recoverLease(String path) throws StoreException {
    client.run(
        path, () -> client.getNamenode().recoverLease(absolute(path), client.getClientName()));
  }

  @Override
  public InputStream open(Entry file, ByteRange range) throws IOException {
    String path = file.path();
    return FileOperations.seek(
        client.call(path, () -> client.createWrappedInputStream(client.open(absolute(path)))),
        range);
  }

  @Override
  public boolean isHdfs(String path) {
    return true;
  }

  @Override
  public boolean isBehindRouter(String path) {
    return client.router.isPresent();
  }

  @Override
  public boolean inOtherSubcluster(String work, String path) throws StoreException {
    return isBehindRouter(path)
        && !client.call(path, () -> client.router.canReplace(absolute(work), absolute(path)));
  }

  /** In an encryption zone it is of the ciphertext, and so the file is read back. */
  @Override
  public @Nullable Checksum crc(String path) throws StoreException {
    Checksum stored = client.compositeCrc(path);
    return stored != null && stored.algorithm() == Algorithm.CRC32C ? stored : null;
  }

  @Override
  public void concat(String first, List<String> rest) throws IOException {
    String[] sources = rest.stream().map(HdfsClient::absolute).toArray(String[]::new);
    try {
      client.callUntranslated(Call.of(() -> client.concat(absolute(first), sources)));
    } catch (IOException e) {
      // A snapshot is seldom taken, but a router would refuse the next file too.
      if (ConcatFallback.isNeeded(e) && isBehindRouter(first)) {
        scattersParts = true;
      }
      throw e;
    }
  }

  /** At the edge of a block, this takes effect at once. */
  @Override
  public void truncate(String path, long length) throws StoreException {
    client.run(path, () -> client.truncate(absolute(path), length));
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    return client.callUntranslated(
        Call.of(() -> client.router.rename(absolute(from), absolute(to), Options.Rename.NONE)));
  }

  @Override
  public void addPermissions(String path, int mode, int bits) throws StoreException {
    int wider = mode | (bits & ~client.getConf().getUMask().toShort());
    client.run(path, () -> client.setPermission(absolute(path), new FsPermission((short) wider)));
  }
}
