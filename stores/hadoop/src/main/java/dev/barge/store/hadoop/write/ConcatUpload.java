package dev.barge.store.hadoop.write;

import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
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
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes each part as a hidden file, checks it, and joins them all with {@code concat}. */
public final class ConcatUpload implements Upload {
  /** The end of a part's name is its index, so that no part can pass for another. */
  private static final int INDEX_BITS = 20;

  private final WorkFiles workFiles;
  private final FileOperations files;
  private final NewFile file;
  private final long partBytes;
  private final Set<String> written = ConcurrentHashMap.newKeySet();

  /** The first part of an earlier run, which may have joined the rest to it before it ended. */
  private final @Nullable Part earlierFirst;

  private volatile @Nullable Boolean joinedEarlier;

  /** The work file that took the parts' bytes, if concat refused them. */
  private @Nullable Part rewritten;

  /** The whole file, once it has been checked. */
  private WorkFiles.@Nullable Checked whole;

  private @Nullable Receipt receipt;

  public ConcatUpload(
      WorkFiles workFiles, NewFile file, long partBytes, Map<Integer, Part> earlier) {
    this.files = workFiles.files;
    this.workFiles = workFiles;
    this.file = file;
    this.partBytes = partBytes;
    this.earlierFirst = earlier.get(0);
    earlier.values().forEach(part -> written.add(part.token()));
  }

  @Override
  public long partBytes() {
    return partBytes;
  }

  @Override
  public String token() {
    return Long.toString(partBytes);
  }

  @Override
  public boolean holds(int index, Part part) throws StoreException {
    return workFiles.translating(
        file,
        () -> {
          // The whole is then checked when it is published.
          if (wasJoinedEarlier()) {
            return true;
          }
          boolean misplaced = workFiles.hasIndexedParts() && indexOf(part.token()) != index;
          Entry entry = misplaced ? null : files.status(part.token());
          return entry != null
              && entry.size() == part.length()
              && workFiles.compare(entry, part.crc32c()) != Verification.NONE;
        });
  }

  private static int indexOf(String work) {
    int end = work.lastIndexOf('.');
    return HexFormat.fromHexDigits(work, end - INDEX_BITS / 4, end);
  }

  private boolean wasJoinedEarlier() throws IOException {
    Boolean known = joinedEarlier;
    if (known == null) {
      Entry first =
          earlierFirst == null || earlierFirst.length() == file.size()
              ? null
              : files.status(earlierFirst.token());
      known = first != null && first.size() == file.size();
      joinedEarlier = known;
    }
    return known;
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    return workFiles.translating(
        file,
        () -> {
          boolean joined = wasJoinedEarlier();
          List<Entry> entries = new ArrayList<>();
          for (Part part : joined ? parts.subList(0, 1) : parts) {
            long length = joined ? file.size() : part.length();
            entries.add(workFiles.asListed(workFiles.requireLength(file, part.token(), length)));
          }
          return entries;
        });
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    long number = ThreadLocalRandom.current().nextLong() << INDEX_BITS | index;
    String work = Names.workFile(Names.parent(file.path()), file.owner(), number);
    try {
      Verification how =
          workFiles.translating(file, () -> workFiles.write(file, work, content)).how();
      written.add(work);
      return new Part(content.length(), content.checksum(Algorithm.CRC32C), work, how);
    } catch (StoreException e) {
      workFiles.discard(work, e);
      throw e;
    }
  }

  @Override
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    if (receipt == null) {
      receipt = workFiles.translating(file, () -> joinAndPublish(parts, crc32c));
    }
    return receipt;
  }

  private Receipt joinAndPublish(List<Part> sent, Checksum crc32c) throws IOException {
    if (rewritten != null) {
      rewritten = moveOver(rewritten, sent.get(0).token());
    }
    List<Part> parts = rewritten == null ? sent : List.of(rewritten);
    Entry first = files.status(parts.get(0).token());
    if (first == null) {
      return workFiles.findPublished(file, whole, crc32c);
    }
    if (first.size() == file.size() && (whole != null || parts.size() == 1)) {
      whole =
          new WorkFiles.Checked(first, whole != null ? whole.how() : parts.get(0).verification());
    } else if (parts.size() == 1) {
      throw StoreException.damaged(workFiles.uri(file), file.size() + " bytes", first.size());
    } else if (first.size() == file.size()) {
      // Nobody saw that concat end.
      whole = workFiles.require(file, first, crc32c);
    } else {
      try {
        whole = join(first, parts, crc32c);
      } catch (IOException e) {
        if (!ConcatFallback.isNeeded(e)) {
          throw e;
        }
        // Other processes may have written them.
        parts.forEach(part -> written.add(part.token()));
        rewritten = write(0, fallback(parts, crc32c));
        return joinAndPublish(sent, crc32c);
      }
    }
    for (String work : written) {
      if (!work.equals(first.path())) {
        workFiles.delete(work);
      }
    }
    return workFiles.publish(file, whole);
  }

  /** A later run looks for the whole file under the first part's name, where concat leaves it. */
  private Part moveOver(Part copy, String first) throws IOException {
    if (copy.token().equals(first)) {
      return copy;
    }
    boolean moved;
    if (files.status(copy.token()) != null) {
      workFiles.delete(first);
      moved = files.rename(copy.token(), first);
    } else {
      // An earlier try may have renamed it, and lost the reply.
      Entry now = files.status(first);
      moved = now != null && now.size() == copy.length();
    }
    return moved ? new Part(copy.length(), copy.crc32c(), first, copy.verification()) : copy;
  }

  /** The first part's file may have taken some of the others before the refusal. */
  private Payload fallback(List<Part> parts, Checksum crc32c) throws IOException {
    Entry first = files.status(parts.get(0).token());
    return new ConcatFallback(
        workFiles.uri(file),
        parts,
        crc32c,
        part -> {
          long offset = parts.indexOf(part) * partBytes;
          return first != null && offset < first.size()
              ? files.open(first, new ByteRange(offset, part.length()))
              : files.open(
                  workFiles.requireLength(file, part.token(), part.length()),
                  new ByteRange(0, part.length()));
        },
        workFiles.gate);
  }

  private WorkFiles.Checked join(Entry first, List<Part> parts, Checksum crc32c)
      throws IOException {
    // An earlier try may have joined some of them.
    if (first.size() == 0 || first.size() % partBytes != 0) {
      throw StoreException.damaged(workFiles.uri(file), "whole parts", first.size() + " bytes");
    }
    List<String> rest = parts.stream().skip(first.size() / partBytes).map(Part::token).toList();
    files.concat(first.path(), rest);
    Entry joined = workFiles.requireLength(file, first.path(), file.size());
    rest.forEach(written::remove);
    Checksum stored = files.crc(first.path());
    if (crc32c.equals(stored)) {
      return new WorkFiles.Checked(joined, Verification.SERVER_CRC32C);
    }
    // HDFS only relinks the blocks that were checked. Others may copy the bytes.
    return stored == null && files.isHdfs(first.path())
        ? new WorkFiles.Checked(joined, Part.weakest(parts))
        : workFiles.require(file, joined, crc32c);
  }

  @Override
  public void abort() throws StoreException {
    for (String work : written) {
      workFiles.delete(work);
    }
  }
}
