package dev.barge.store.hadoop;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.IOException;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** Appends through the NameNode's own protocol, for an encryption zone. */
final class HdfsAppender implements Appender {
  private final HdfsClient client;
  private final HdfsWriter writer;
  private final NewFile file;
  private @Nullable Publishing publishing;

  private record Publishing(String work, HdfsFileStatus status) {}

  HdfsAppender(HdfsClient client, HdfsWriter writer, NewFile file) {
    this.client = client;
    this.writer = writer;
    this.file = file;
  }

  @Override
  public String uri() {
    return client.uri(file.path());
  }

  @Override
  public StoreException explain(Throwable failure) {
    return HdfsErrors.translate(
        uri(), failure instanceof Exception known ? known : new IOException(failure));
  }

  @Override
  public @Nullable Entry status(String work) throws StoreException {
    HdfsFileStatus status = client.status(work);
    return status == null ? null : HdfsEntries.entry(work, status, /* open= */ false);
  }

  @Override
  public boolean isOpen(String work) throws StoreException {
    return !client.call(work, () -> client.isFileClosed(HdfsClient.absolute(work)));
  }

  @Override
  public void recover(String work) throws StoreException {
    String path = HdfsClient.absolute(work);
    client.call(work, () -> client.getNamenode().recoverLease(path, client.getClientName()));
  }

  @Override
  public Verification create(String work, Payload content) throws StoreException {
    writer.write(file, work, content);
    return Verification.DATANODE_CRC;
  }

  @Override
  public void append(String work, ByteRange range, Bytes content) throws StoreException {
    writer.append(file, work, range, content);
  }

  @Override
  public boolean checksAppends() {
    return true;
  }

  /** At the edge of a block, this takes effect at once. */
  @Override
  public void truncate(String work, long length) throws StoreException {
    client.call(work, () -> client.truncate(HdfsClient.absolute(work), length));
  }

  @Override
  public boolean readsBack(Entry work, ByteRange range, Checksum crc32c) throws StoreException {
    return client.readCrc32c(work.path(), range).equals(crc32c);
  }

  @Override
  public boolean rename(String from, String to) throws StoreException {
    client.rename(file.path(), from, to, Options.Rename.NONE);
    return true;
  }

  @Override
  public void delete(String work) throws StoreException {
    writer.delete(work);
  }

  @Override
  public Receipt publish(String work) throws StoreException {
    publishing = new Publishing(work, writer.requireLength(file, work, file.size()));
    return writer.publish(file, work, publishing.status());
  }

  /** The writer knows the file under its new name by its id. */
  @Override
  public Receipt publishedEarlier(Checksum crc32c) throws StoreException {
    if (publishing == null) {
      throw StoreException.damaged(uri(), file.size() + " bytes", "no file");
    }
    return writer.publish(file, publishing.work(), publishing.status());
  }
}
