package dev.barge.store.hadoop;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** Writes a file as hidden chunks of whole blocks, then joins them with {@code concat}. */
final class HdfsUpload implements Upload {
  static final long MIN_CHUNK_BYTES = 16 << 20;

  /** Enough for several reads to feed each append. */
  private static final long MIN_APPEND_BYTES = 32 << 20;

  private final HdfsClient client;
  private final HdfsWriter writer;
  private final NewFile file;
  private final long chunkBytes;
  private final Set<String> workFiles = ConcurrentHashMap.newKeySet();
  private @Nullable Joined joined;

  /** An earlier run joined the chunks, and ended before it could rename the result. */
  private boolean joinedEarlier;

  private record Joined(String work, HdfsFileStatus status) {}

  private HdfsUpload(HdfsClient client, HdfsWriter writer, NewFile file, long chunkBytes) {
    this.client = client;
    this.writer = writer;
    this.file = file;
    this.chunkBytes = chunkBytes;
  }

  static Upload begin(HdfsClient client, HdfsWriter writer, NewFile file) throws StoreException {
    HdfsFileStatus directory = client.status(Names.parent(file.path()));
    ErasureCodingPolicy coding =
        writer.layouts().coding(file.path(), file.attributes().preserved());

    if ((directory == null || !((FileStatus) directory).isEncrypted())
        && !writer.scattersChunks()) {
      long unit =
          writer.layouts().blockBytes(file) * (coding == null ? 1 : coding.getNumDataUnits());
      return new HdfsUpload(client, writer, file, roundUp(MIN_CHUNK_BYTES, unit));
    }
    // There is no concat in a zone or between subclusters, and erasure coding allows no append.
    return coding == null
        ? new AppendUpload(
            new HdfsAppender(client, writer, file),
            file,
            file.newWorkFile(),
            appendBytes(writer, file))
        : new HdfsUpload(client, writer, file, file.size());
  }

  private static long appendBytes(HdfsWriter writer, NewFile file) throws StoreException {
    return roundUp(MIN_APPEND_BYTES, writer.layouts().blockBytes(file));
  }

  private static long roundUp(long bytes, long unit) {
    return (bytes + unit - 1) / unit * unit;
  }

  static @Nullable Upload resume(
      HdfsClient client, HdfsWriter writer, NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    Part first = parts.get(0);
    if (Names.isWorkFile(Names.last(token))) {
      return new AppendUpload(
          new HdfsAppender(client, writer, file),
          file,
          token,
          first == null ? appendBytes(writer, file) : first.length());
    }
    if (!token.matches("\\d{1,18}")
        || !parts.values().stream().allMatch(part -> Names.isWorkFile(Names.last(part.token())))) {
      return null;
    }
    HdfsUpload upload = new HdfsUpload(client, writer, file, Long.parseLong(token));
    parts.values().forEach(part -> upload.workFiles.add(part.token()));
    HdfsFileStatus status =
        first == null || first.length() == file.size() ? null : client.status(first.token());
    upload.joinedEarlier = status != null && status.getLen() == file.size();
    return upload;
  }

  @Override
  public long partBytes() {
    return chunkBytes;
  }

  @Override
  public String token() {
    return Long.toString(chunkBytes);
  }

  @Override
  public boolean holds(int index, Part part) throws StoreException {
    // The whole is checked when it is published.
    if (joinedEarlier) {
      return true;
    }
    HdfsFileStatus status = client.status(part.token());
    return status != null
        && status.getLen() == part.length()
        && writer.crc32c(part.token(), status).equals(part.crc32c());
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    List<Entry> files = new ArrayList<>();
    for (Part part : joinedEarlier ? parts.subList(0, 1) : parts) {
      long length = joinedEarlier ? file.size() : part.length();
      files.add(
          HdfsEntries.entry(
              part.token(), writer.requireLength(file, part.token(), length), /* open= */ false));
    }
    return files;
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    String work = file.newWorkFile();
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
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    String first = parts.get(0).token();
    if (joined == null) {
      joined =
          parts.size() == 1
              ? new Joined(first, writer.requireLength(file, first, file.size()))
              : join(parts, crc32c);
    }
    for (String work : workFiles) {
      if (!work.equals(joined.work())) {
        writer.delete(work);
      }
    }
    Receipt receipt = writer.publishParts(file, joined.work(), joined.status());
    workFiles.clear();
    return receipt;
  }

  private Joined join(List<Part> parts, Checksum crc32c) throws StoreException {
    try {
      Joined whole = new Joined(parts.get(0).token(), concat(parts, crc32c));
      parts.stream().skip(1).forEach(part -> workFiles.remove(part.token()));
      return whole;
    } catch (StoreException e) {
      if (!Rejoined.isCalledFor(e)) {
        throw e;
      }
      // A snapshot is seldom taken, but a router would refuse the next file too.
      if (client.router().isPresent()) {
        writer.noteScatteredChunks();
      }
    }
    parts.forEach(part -> workFiles.add(part.token()));
    Payload whole =
        new Rejoined(
            client.uri(file.path()),
            parts,
            crc32c,
            chunk -> client.read(chunk.token()),
            client.gate());
    String work = write(0, whole).token();
    return new Joined(work, writer.requireLength(file, work, file.size()));
  }

  private HdfsFileStatus concat(List<Part> parts, Checksum crc32c) throws StoreException {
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
    Checksum stored =
        joinedEarlier ? writer.crc32c(first, status) : CompositeCrcs.of(client, first, status);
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
