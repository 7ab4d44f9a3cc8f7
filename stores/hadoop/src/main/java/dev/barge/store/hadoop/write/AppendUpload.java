package dev.barge.store.hadoop.write;

import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends the parts in turn to one hidden file, where there is no concat.
 *
 * <p>A stalled attempt, even of another process, may come back to that file at any time. So an
 * attempt keeps whatever is right already, and publishing first moves the file to a name that no
 * attempt writes to.
 */
public final class AppendUpload implements Upload {
  private static final long RECOVERY_POLL_MILLIS = 200;

  private final WorkFiles workFiles;
  private final FileOperations files;
  private final NewFile file;
  private final String work;
  private final String sealed;
  private final long partBytes;
  private volatile @Nullable Progress checked;
  private WorkFiles.@Nullable Checked publishing;
  private @Nullable Receipt receipt;

  /** The work file as this object last saw it, and how much of that it knows to be right. */
  private record Progress(Entry entry, long bytes) {
    boolean covers(Entry now, long length) {
      return bytes >= length
          && now.size() == entry.size()
          && now.modifiedMillis() == entry.modifiedMillis();
    }
  }

  public AppendUpload(WorkFiles workFiles, NewFile file, String work, long partBytes) {
    this.workFiles = workFiles;
    this.files = workFiles.files;
    this.file = file;
    this.work = work;
    int end = work.lastIndexOf('.');
    long number = HexFormat.fromHexDigitsToLong(work, end - 2 * Long.BYTES, end);
    this.sealed = Names.workFile(Names.parent(work), file.owner(), ~number);
    this.partBytes = partBytes;
  }

  @Override
  public long partBytes() {
    return partBytes;
  }

  @Override
  public boolean inSequence() {
    return true;
  }

  @Override
  public String token() {
    return work;
  }

  @Override
  public boolean holds(int index, Part part) throws StoreException {
    ByteRange range = new ByteRange(index * partBytes, part.length());
    return workFiles.translating(
        file,
        () -> {
          Entry entry = closed(work);
          entry = entry != null ? entry : closed(sealed);
          boolean held =
              entry != null
                  && entry.size() >= range.end()
                  && workFiles.readsBack(entry, range, part.crc32c());
          if (entry != null && held) {
            note(entry, range, entry);
          }
          return held;
        });
  }

  private void note(Entry before, ByteRange range, Entry after) {
    Progress known = checked;
    boolean follows =
        range.offset() == 0 || (known != null && known.covers(before, range.offset()));
    checked = follows ? new Progress(after, range.end()) : null;
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    ByteRange range = new ByteRange(index * partBytes, content.length());
    Verification how =
        workFiles.translating(
            file, () -> index == 0 ? start(range, content) : append(range, content));
    return new Part(content.length(), content.checksum(Algorithm.CRC32C), work, how);
  }

  private Verification start(ByteRange range, Payload content) throws IOException {
    Entry before = files.status(work);
    if (before != null) {
      if (before.size() >= range.end()
          && workFiles.readsBack(before, range, content.checksum(Algorithm.CRC32C))) {
        note(before, range, before);
        return Verification.READ_BACK;
      }
      workFiles.delete(work);
    }
    Verification how = workFiles.write(file, work, content).how();
    Entry after = requireAtLeast(files.status(work), range.end());
    note(after, range, after);
    return how;
  }

  /** Few file systems can truncate, so what a broken attempt wrote is kept if it reads back. */
  private Verification append(ByteRange range, Payload content) throws IOException {
    Entry before = requireAtLeast(closed(work), range.offset());
    long present = before.size() - range.offset();
    Entry after = before;
    if (present < range.length()) {
      workFiles.append(
          file,
          work,
          new ByteRange(before.size(), range.length() - present),
          out -> content.writeTo(skipping(present, out)));
      after = requireAtLeast(files.status(work), range.end());
    }
    if (present == 0 && workFiles.checksAppends()) {
      return Verification.DATANODE_CRC;
    }
    Checksum crc32c = content.checksum(Algorithm.CRC32C);
    if (workFiles.readsBack(after, range, crc32c)) {
      note(before, range, after);
      return Verification.READ_BACK;
    }
    StoreException damaged = workFiles.mismatch(file, crc32c);
    try {
      files.truncate(work, range.offset());
    } catch (IOException | RuntimeException e) {
      // The part then fails on every try, and the file is sent again from its start.
      damaged.addSuppressed(e);
    }
    throw damaged;
  }

  private Entry requireAtLeast(@Nullable Entry entry, long length) throws StoreException {
    if (entry == null || entry.size() < length) {
      throw StoreException.damaged(
          workFiles.uri(file), length + " bytes", entry == null ? "no file" : entry.size());
    }
    return entry;
  }

  private static OutputStream skipping(long count, OutputStream target) {
    return new ArrayOutput() {
      private long left = count;

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        int skipped = (int) Math.min(left, length);
        left -= skipped;
        target.write(bytes, offset + skipped, length - skipped);
      }
    };
  }

  /** A killed run leaves the file open, and its length unknown until it is recovered. */
  private @Nullable Entry closed(String path) throws IOException {
    Entry entry = files.status(path);
    if (entry == null) {
      return null;
    }
    if (files.isOpen(path)) {
      // Asking for recovery again would start it over.
      files.recoverLease(path);
      while (files.isOpen(path)) {
        Threads.sleep(RECOVERY_POLL_MILLIS);
      }
    }
    return files.status(path);
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    return workFiles.translating(file, () -> List.of(workFiles.asListed(requireWhole(seal()))));
  }

  /** Null if there is nothing to publish. A stalled attempt may have begun another work file. */
  private @Nullable Entry seal() throws IOException {
    Entry open = files.status(work);
    boolean sealedBefore = files.status(sealed) != null;
    if (open != null && (open.size() >= file.size() || !sealedBefore)) {
      requireAtLeast(closed(work), file.size());
      if (sealedBefore) {
        workFiles.delete(sealed);
      }
      if (!files.rename(work, sealed)) {
        throw new IOException("The file system refused to rename " + work);
      }
    }
    return closed(sealed);
  }

  private Entry requireWhole(@Nullable Entry entry) throws StoreException {
    Entry whole = requireAtLeast(entry, file.size());
    if (whole.size() > file.size()) {
      throw StoreException.damaged(workFiles.uri(file), file.size() + " bytes", whole.size());
    }
    return whole;
  }

  @Override
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    if (receipt == null) {
      receipt = workFiles.translating(file, () -> checkAndPublish(crc32c));
    }
    return receipt;
  }

  private Receipt checkAndPublish(Checksum crc32c) throws IOException {
    Entry found = seal();
    if (found == null) {
      return workFiles.findPublished(file, publishing, crc32c);
    }
    Entry whole = requireWhole(found);
    Progress known = checked;
    boolean trusted =
        workFiles.checksAppends() || (known != null && known.covers(whole, file.size()));
    if (!trusted && !workFiles.readsBack(whole, ByteRange.whole(whole), crc32c)) {
      throw workFiles.mismatch(file, crc32c);
    }
    publishing =
        new WorkFiles.Checked(
            workFiles.requireLength(file, sealed, file.size()), Verification.READ_BACK);
    return workFiles.publish(file, publishing);
  }

  @Override
  public void abort() throws StoreException {
    workFiles.delete(work);
    workFiles.delete(sealed);
  }
}
