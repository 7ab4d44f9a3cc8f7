package dev.barge.store.local;

import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.List;

/** Positioned writes to a hidden file, each synced and read back, then one rename. */
final class LocalUpload implements Upload {
  static final long PART_BYTES = 16 << 20;

  private static final int READ_BACK_BYTES = 64 * 1024;

  private final NewFile file;
  private final Path work;
  private volatile boolean published;

  private LocalUpload(NewFile file) {
    this.file = file;
    this.work = LocalFiles.file(Names.workFileBeside(file.path()));
  }

  static LocalUpload begin(NewFile file) throws StoreException {
    LocalUpload upload = new LocalUpload(file);
    try {
      upload.create().close();
      return upload;
    } catch (IOException e) {
      throw upload.translate(e);
    }
  }

  static Verification writeWhole(NewFile file, Payload content) throws StoreException {
    LocalUpload upload = new LocalUpload(file);
    try {
      try (FileChannel channel = upload.create()) {
        upload.writeAt(channel, 0, content);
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
  public Part write(int index, Payload content) throws StoreException {
    try (FileChannel channel =
        FileChannel.open(
            work, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
      Checksum crc32c = writeAt(channel, index * PART_BYTES, content);
      return new Part(content.length(), crc32c, "", Verification.READ_BACK);
    } catch (IOException e) {
      throw translate(e);
    }
  }

  @Override
  public Verification publish(List<Part> parts, Checksum crc32c) throws StoreException {
    if (published) {
      return Verification.READ_BACK;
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

  private Checksum writeAt(FileChannel channel, long offset, Payload content) throws IOException {
    content.writeTo(Channels.newOutputStream(channel.position(offset)));
    channel.force(false);
    Checksum sent = content.checksum(Algorithm.CRC32C);
    Checksum found = readBack(channel.position(offset), content.length());
    if (!found.equals(sent)) {
      throw StoreException.damaged(uri(), sent, found);
    }
    return sent;
  }

  private static Checksum readBack(FileChannel channel, long length) throws IOException {
    Hasher hasher = Algorithm.CRC32C.newHasher();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, READ_BACK_BYTES));
    long left = length;
    while (left > 0
        && channel.read(buffer.clear().limit((int) Math.min(left, buffer.capacity()))) > 0) {
      hasher.update(buffer.array(), 0, buffer.position());
      left -= buffer.position();
    }
    return hasher.finish();
  }

  private Verification rename() throws IOException {
    LocalFiles.restoreGroupAccess(work, file.attributes().access());
    Path target = LocalFiles.file(file.path());
    try {
      Files.move(work, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Files.isDirectory(target) ? StoreException.isADirectory(uri()) : e;
    }
    published = true;
    return Verification.READ_BACK;
  }

  private String uri() {
    return LocalFiles.uri(file.path());
  }

  private StoreException translate(IOException error) {
    return LocalFiles.translate(uri(), error);
  }
}
