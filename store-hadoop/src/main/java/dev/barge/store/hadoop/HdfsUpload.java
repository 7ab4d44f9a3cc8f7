package dev.barge.store.hadoop;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** Writes a file as hidden chunks of whole blocks, then joins them with {@code concat}. */
final class HdfsUpload implements Upload {
  static final long MIN_CHUNK_BYTES = 16 << 20;

  private final HdfsClient client;
  private final HdfsWriter writer;
  private final NewFile file;
  private final long chunkBytes;
  private final Set<String> workFiles = ConcurrentHashMap.newKeySet();
  private @Nullable HdfsFileStatus joined;

  private HdfsUpload(HdfsClient client, HdfsWriter writer, NewFile file, long chunkBytes) {
    this.client = client;
    this.writer = writer;
    this.file = file;
    this.chunkBytes = chunkBytes;
  }

  static HdfsUpload begin(HdfsClient client, HdfsWriter writer, NewFile file)
      throws StoreException {
    HdfsFileStatus directory = client.status(Names.parent(file.path()));
    // An encryption zone allows no concat.
    if (directory != null && ((org.apache.hadoop.fs.FileStatus) directory).isEncrypted()) {
      return new HdfsUpload(client, writer, file, file.size());
    }
    long unit = writer.blockBytes(file);
    if (directory != null && directory.getErasureCodingPolicy() != null) {
      unit *= directory.getErasureCodingPolicy().getNumDataUnits();
    }
    return new HdfsUpload(client, writer, file, (MIN_CHUNK_BYTES + unit - 1) / unit * unit);
  }

  @Override
  public long partBytes() {
    return chunkBytes;
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    String work = Names.workFileBeside(file.path());
    try {
      writer.write(file, work, content);
    } catch (StoreException e) {
      writer.discard(work, e);
      throw e;
    }
    workFiles.add(work);
    return new Part(
        content.length(), content.checksum(Algorithm.CRC32C), work, Verification.DATANODE_CRC);
  }

  @Override
  public Verification publish(List<Part> parts, Checksum crc32c) throws StoreException {
    String first = parts.get(0).token();
    if (joined == null) {
      joined =
          parts.size() == 1 ? writer.requireLength(file, first, file.size()) : join(parts, crc32c);
    }
    Set<String> superseded = new HashSet<>(workFiles);
    parts.forEach(part -> superseded.remove(part.token()));
    for (String work : superseded) {
      writer.delete(work);
    }
    writer.publish(file, first, joined);
    workFiles.clear();
    return Verification.DATANODE_CRC;
  }

  private HdfsFileStatus join(List<Part> parts, Checksum crc32c) throws StoreException {
    String first = parts.get(0).token();
    HdfsFileStatus before = client.status(first);
    // An earlier try may have joined them, and only its reply been lost.
    if (before == null || before.getLen() != file.size()) {
      String[] rest =
          parts.stream()
              .skip(1)
              .map(part -> HdfsClient.absolute(part.token()))
              .toArray(String[]::new);
      client.call(
          file.path(),
          () -> {
            client.concat(HdfsClient.absolute(first), rest);
            return true;
          });
    }
    HdfsFileStatus status = writer.requireLength(file, first, file.size());
    Checksum stored = HdfsStore.compositeCrc(client, first, status);
    if (stored != null && stored.algorithm() == crc32c.algorithm() && !stored.equals(crc32c)) {
      throw StoreException.damaged(client.uri(file.path()), crc32c, stored);
    }
    return status;
  }

  @Override
  public void abort() throws StoreException {
    for (String work : workFiles) {
      writer.delete(work);
    }
  }
}
