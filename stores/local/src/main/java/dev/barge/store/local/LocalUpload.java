package dev.barge.store.local;

import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Attribute;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Hasher;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Positioned writes to a hidden file, each synced and read back, then one rename. */
final class LocalUpload implements Upload {
  static final long PART_BYTES = 16 << 20;

  private static final ThreadLocal<ByteBuffer> READ_BACK_BUFFER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(64 * 1024));

  private final NewFile file;
  private final String workPath;
  private final Path work;
  private final LocalRenames renames;
  private volatile @Nullable Receipt published;

  LocalUpload(NewFile file, String workPath, LocalRenames renames) {
    this.renames = renames;
    this.file = file;
    this.workPath = workPath;
    this.work = LocalFiles.file(workPath);
  }

  static LocalUpload begin(NewFile file, LocalRenames renames) throws StoreException {
    LocalUpload upload = new LocalUpload(file, file.newWorkFile(), renames);
    try {
      upload.create().close();
      return upload;
    } catch (IOException e) {
      throw upload.translate(e);
    }
  }

  static Receipt writeWhole(NewFile file, Payload content, LocalRenames renames)
      throws StoreException {
    LocalUpload upload = new LocalUpload(file, file.newWorkFile(), renames);
    try {
      try (FileChannel channel = upload.create()) {
        upload.writeAt(channel, 0, UnaryOperator.identity(), content);
      }
      return upload.rename();
    } catch (IOException e) {
      StoreException failure = upload.translate(e);
      try {
        upload.abort();
      } catch (StoreException cleanup) {
        failure.addSuppressed(cleanup);
      }
      throw failure;
    }
  }

  @Override
  public long partBytes() {
    return PART_BYTES;
  }

  @Override
  public String token() {
    return workPath;
  }

  @Override
  public boolean holds(int index, Part part) throws StoreException {
    try (FileChannel channel =
        FileChannel.open(work, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      return readBack(channel, index * PART_BYTES, part.length()).equals(part.crc32c());
    } catch (IOException e) {
      throw translate(e);
    }
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    try {
      return List.of(describeWork());
    } catch (IOException e) {
      throw translate(e);
    }
  }

  private Entry describeWork() throws IOException {
    Entry entry = LocalFiles.entry(workPath, work);
    if (entry == null || !entry.isFile()) {
      throw new NoSuchFileException(workPath);
    }
    return entry;
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    try (FileChannel channel =
        FileChannel.open(
            work, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
      Checksum crc32c = writeAt(channel, index * PART_BYTES, this::whileUnpublished, content);
      return new Part(content.length(), crc32c, "", Verification.READ_BACK);
    } catch (IOException e) {
      throw translate(e);
    }
  }

  /** An open file follows its rename, so a late attempt at a part would write to the result. */
  private OutputStream whileUnpublished(OutputStream channel) {
    return new FilterOutputStream(channel) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!Files.exists(work)) {
          throw new NoSuchFileException(workPath);
        }
        channel.write(bytes, offset, length);
      }
    };
  }

  @Override
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    Receipt earlier = published;
    if (earlier != null) {
      return earlier;
    }
    try {
      long length = Files.size(work);
      if (length != file.size()) {
        throw StoreException.damaged(uri(), file.size() + " bytes", length);
      }
      return rename();
    } catch (IOException e) {
      throw translate(e);
    }
  }

  @Override
  public void abort() throws StoreException {
    try {
      Files.deleteIfExists(work);
    } catch (IOException e) {
      throw translate(e);
    }
  }

  private FileChannel create() throws IOException {
    return FileChannel.open(
        work,
        EnumSet.of(
            StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
        LocalFiles.permissions(Access.fileMode(file.attributes().access())));
  }

  private Checksum writeAt(
      FileChannel channel, long offset, UnaryOperator<OutputStream> guard, Payload content)
      throws IOException {
    SparseOutput out = new SparseOutput(channel, offset);
    content.writeTo(guard.apply(out));
    out.finish();
    channel.force(false);
    Checksum sent = content.checksum(Algorithm.CRC32C);
    Checksum found = readBack(channel, offset, content.length());
    if (!found.equals(sent)) {
      throw StoreException.damaged(uri(), sent, found);
    }
    return sent;
  }

  private static Checksum readBack(FileChannel channel, long offset, long length)
      throws IOException {
    CRC32C crc = new CRC32C();
    ByteBuffer buffer = READ_BACK_BUFFER.get();
    for (long left = length; left > 0; left -= buffer.limit()) {
      if (channel.read(
              buffer.clear().limit((int) Math.min(left, buffer.capacity())), offset + length - left)
          < 0) {
        break;
      }
      crc.update(buffer.flip());
    }
    return Hasher.of(Algorithm.CRC32C, crc).finish();
  }

  private Receipt rename() throws IOException {
    LocalFiles.restoreGroupAccess(work, file.attributes().access());
    setAttributes();
    Entry written = describeWork();
    leaveTickOf(written);
    Path target = LocalFiles.file(file.path());
    try {
      if (LocalFiles.WINDOWS) {
        WindowsFiles.publish(work, target, file.precondition(), renames);
      } else {
        renames.move(work, target, file.precondition());
      }
    } catch (IOException e) {
      throw Files.isDirectory(target) ? StoreException.isADirectory(uri()) : e;
    }
    Entry now = LocalFiles.entry(file.path(), target);
    // An edit in the tick of the rename leaves the change time, and makes the other time equal it.
    String version =
        now != null
                && LocalFiles.isUnedited(now, written, written.modifiedMillis())
                && now.modifiedMillis() != LocalFiles.clockMillis(now)
            ? now.version()
            : "";
    Receipt receipt = new Receipt(Verification.READ_BACK, version);
    published = receipt;
    return receipt;
  }

  private void setAttributes() throws IOException {
    LocalAttributes attributes = new LocalAttributes(uri(), work);
    Preserved preserved = file.attributes().preserved();
    if (!preserved.has(Attribute.TIMES)) {
      Long modified = file.attributes().modifiedMillis();
      // With no time to keep, a tick back is what lets the next edit show.
      attributes.offerTime(modified != null ? modified : describeWork().modifiedMillis() - 1);
    }
    if (!preserved.isEmpty()) {
      attributes.apply(preserved);
    }
  }

  /** Waits while an edit could get the very time that the file has been given. */
  private static void leaveTickOf(Entry written) throws IOException {
    long ahead = written.modifiedMillis() - LocalFiles.clockMillis(written);
    long tick = LocalFiles.tickMillis(written);
    if (ahead >= 0 && ahead <= tick) {
      Threads.sleep(ahead + tick);
    }
  }

  private String uri() {
    return LocalFiles.uri(file.path());
  }

  private StoreException translate(IOException error) {
    return LocalFiles.translate(uri(), error);
  }
}
