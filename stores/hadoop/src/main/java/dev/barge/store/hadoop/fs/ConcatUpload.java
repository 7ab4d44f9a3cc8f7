package dev.barge.store.hadoop.fs;

import static dev.barge.store.hadoop.fs.VolumeErrors.during;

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
import dev.barge.store.hadoop.Rejoined;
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
final class ConcatUpload implements Upload {
  /** The end of a part's name is its index, so that no part can pass for another. */
  private static final int INDEX_BITS = 20;

  private final Volume volume;
  private final WorkFiles workFiles;
  private final NewFile file;
  private final long partBytes;
  private final Set<String> written = ConcurrentHashMap.newKeySet();

  /** The first part of an earlier run, which may have joined the rest to it before it ended. */
  private final @Nullable Part earlierFirst;

  private volatile @Nullable Boolean joinedEarlier;

  /** The work file that took the parts' bytes, if concat refused them. */
  private @Nullable Part rejoined;

  private @Nullable Receipt receipt;

  ConcatUpload(
      Volume volume,
      WorkFiles workFiles,
      NewFile file,
      long partBytes,
      Map<Integer, Part> earlier) {
    this.volume = volume;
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
    return during(
        workFiles.uri(file),
        () -> {
          // The whole is then checked when it is published.
          if (wasJoinedEarlier()) {
            return true;
          }
          Entry entry = indexOf(part.token()) == index ? volume.status(part.token()) : null;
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
              : volume.status(earlierFirst.token());
      known = first != null && first.size() == file.size();
      joinedEarlier = known;
    }
    return known;
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    return during(
        workFiles.uri(file),
        () -> {
          if (wasJoinedEarlier()) {
            return List.of(workFiles.toRead(file, parts.get(0).token(), file.size()));
          }
          List<Entry> entries = new ArrayList<>();
          for (Part part : parts) {
            entries.add(workFiles.toRead(file, part.token(), part.length()));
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
          during(workFiles.uri(file), () -> workFiles.write(file, work, content)).how();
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
      receipt = during(workFiles.uri(file), () -> joinAndPublish(parts, crc32c));
    }
    return receipt;
  }

  private Receipt joinAndPublish(List<Part> chunks, Checksum crc32c) throws IOException {
    List<Part> parts = rejoined == null ? chunks : List.of(rejoined);
    Entry first = volume.status(parts.get(0).token());
    if (first == null) {
      return workFiles.publishedEarlier(file, crc32c);
    }
    WorkFiles.Checked whole;
    if (parts.size() == 1 && first.size() == file.size()) {
      whole = new WorkFiles.Checked(first, parts.get(0).verification());
    } else if (first.size() == file.size()) {
      // Nobody saw that concat end.
      whole = workFiles.require(file, first, crc32c);
    } else {
      try {
        whole = join(first, parts, crc32c);
      } catch (IOException e) {
        if (!Rejoined.isCalledFor(e)) {
          throw e;
        }
        rejoined = write(0, rejoin(parts, crc32c));
        return joinAndPublish(chunks, crc32c);
      }
    }
    for (String work : written) {
      if (!work.equals(first.path())) {
        workFiles.delete(work);
      }
    }
    return workFiles.publish(file, whole);
  }

  /** The first part's file may have taken some of the others before the refusal. */
  private Payload rejoin(List<Part> parts, Checksum crc32c) throws IOException {
    Entry first = volume.status(parts.get(0).token());
    return new Rejoined(
        workFiles.uri(file),
        parts,
        crc32c,
        part -> {
          long offset = parts.indexOf(part) * partBytes;
          return first != null && offset < first.size()
              ? volume.open(first, new ByteRange(offset, part.length()))
              : volume.open(
                  workFiles.requireLength(file, part.token(), part.length()),
                  new ByteRange(0, part.length()));
        },
        workFiles.gate());
  }

  private WorkFiles.Checked join(Entry first, List<Part> parts, Checksum crc32c)
      throws IOException {
    // An earlier try may have joined some of them.
    if (first.size() == 0 || first.size() % partBytes != 0) {
      throw StoreException.damaged(workFiles.uri(file), "whole parts", first.size() + " bytes");
    }
    List<String> rest = parts.stream().skip(first.size() / partBytes).map(Part::token).toList();
    volume.concat(first.path(), rest);
    Entry joined = workFiles.requireLength(file, first.path(), file.size());
    rest.forEach(written::remove);
    // HDFS only relinks the blocks that were checked. Others may copy the bytes.
    if (!volume.isHdfs(first.path()) || volume.crc(first.path()) != null) {
      return workFiles.require(file, joined, crc32c);
    }
    boolean read = parts.stream().anyMatch(part -> part.verification() == Verification.READ_BACK);
    return new WorkFiles.Checked(
        joined, read ? Verification.READ_BACK : parts.get(0).verification());
  }

  @Override
  public void abort() throws StoreException {
    for (String work : written) {
      workFiles.delete(work);
    }
  }
}
