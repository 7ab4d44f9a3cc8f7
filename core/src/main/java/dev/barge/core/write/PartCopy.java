package dev.barge.core.write;

import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.read.SourceCheck;
import dev.barge.core.runtime.Parts;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.UploadTable;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Part;
import dev.barge.store.SequentialReads;
import dev.barge.store.StoreException;
import dev.barge.store.UncheckedReads;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies a file's parts into an upload, keeping those of an earlier run, and checks that they add
 * up to the source.
 */
final class PartCopy {
  // A stop loses the parts in flight, so beyond these no more than a quarter of a file is in
  // flight.
  private static final int MIN_PARTS_AT_ONCE = 4;
  private static final long MIN_BYTES_AT_ONCE = 512 << 20;

  private final TaskGroup tasks;
  private final Progress progress;
  private final CopySpec copy;
  private final PendingUpload upload;
  private final FileMeter meter;
  private final PrefixReuse reuse;
  private final @Nullable Prefix prefix;
  private final SourceCheck sourceCheck;
  private final boolean byServer;

  /** The source's best checksum, if it has any. */
  private final @Nullable Checksum stored;

  /** What each part is summed by, beside its CRC32C. */
  private final Algorithm algorithm;

  /** Whether any part may have come by way of Barge, and not from server to server. */
  private volatile boolean relayed;

  private volatile boolean reused;

  PartCopy(
      Destination destination,
      CopySpec copy,
      PendingUpload upload,
      FileMeter meter,
      PrefixReuse reuse,
      SourceCheck sourceCheck,
      @Nullable Checksum stored,
      boolean byServer) {
    this.tasks = destination.tasks();
    this.progress = destination.progress();
    this.copy = copy;
    this.upload = upload;
    this.meter = meter;
    this.reuse = reuse;
    this.prefix = reuse.prefix();
    this.sourceCheck = sourceCheck;
    this.stored = stored;
    this.byServer = byServer;
    this.relayed = !byServer;
    if (prefix != null) {
      this.algorithm = prefix.algorithm();
    } else if (stored != null && Checksums.isSecondCrc(stored.algorithm())) {
      this.algorithm = stored.algorithm();
    } else {
      this.algorithm = reuse.secondSum();
    }
  }

  Promise<Content.Sent> run() {
    ByteRange whole = ByteRange.whole(copy.file());
    long partBytes = upload.partBytes();
    int atOnce =
        upload.inSequence() || SequentialReads.readsInOrder(copy.source(), copy.file())
            ? 1
            : (int)
                Math.max(
                    MIN_PARTS_AT_ONCE, Math.max(MIN_BYTES_AT_ONCE, whole.length() / 4) / partBytes);
    return Parts.run(
            tasks,
            whole.pieceCount(partBytes),
            atOnce,
            index -> keepOrWrite(index, whole.piece(index, partBytes)))
        .then(this::check);
  }

  private Promise<UploadTable.Written> keepOrWrite(int index, ByteRange range)
      throws StoreException {
    UploadTable.Written recorded = upload.earlier().get(index);
    if (recorded != null
        && recorded.part().length() == range.length()
        && upload.holds(index, recorded.part())) {
      progress.resumed(range.length());
      meter.advance(range.length());
      reused = true;
      return Promise.of(recorded);
    }
    PartWrite write =
        new PartWrite(
            copy,
            upload.shared(),
            index,
            range,
            algorithm,
            stored != null,
            byServer,
            prefix == null ? null : prefix.pieceAt(range));
    return tasks.run(write, meter).map(result -> wrote(index, result));
  }

  private UploadTable.Written wrote(int index, PartWrite.Result result) {
    long length = result.written().part().length();
    if (result.relayed()) {
      relayed = true;
    } else {
      meter.advance(length);
      if (prefix != null) {
        reused = true;
        prefix.copied().addAndGet(length);
      }
    }
    upload.wrote(index, result.written(), result.elsewhere());
    return result.written();
  }

  private Promise<Content.Sent> check(List<UploadTable.Written> written) throws StoreException {
    upload.gatherParts();
    List<Part> parts = written.stream().map(UploadTable.Written::part).toList();
    // A server that copies a part reports only its CRC32C.
    boolean allSummed = written.stream().allMatch(one -> one.checksum().algorithm() == algorithm);
    // Or it reports only the source's kind of CRC, which then stands in for every part's CRC32C.
    boolean allCrc32c =
        parts.stream().allMatch(part -> part.crc32c().algorithm() == Algorithm.CRC32C);
    List<Checksums> sums = new ArrayList<>();
    for (UploadTable.Written one : written) {
      Checksum crc32c = one.part().crc32c();
      sums.add(
          new Checksums(
              one.part().length(),
              allCrc32c ? crc32c : one.checksum(),
              allSummed ? one.checksum() : crc32c));
    }
    Checksums whole = Checksums.join(sums);
    reuse.summed().accept(whole);
    return (stored == null ? Promise.of(whole) : holdAgainst(stored, parts, whole, allCrc32c))
        .map(
            checked -> {
              tasks.perform(
                  copy.item().uri(), attempt -> copy.source().confirmUnchanged(copy.file()));
              return new Content.Sent(null, parts, whole.crc32c(), reused);
            });
  }

  /** Compares the parts with the source's own checksum, in the cheapest way that can. */
  private Promise<Checksums> holdAgainst(
      Checksum ofSource, List<Part> parts, Checksums whole, boolean allCrc32c)
      throws StoreException {
    Algorithm kind = ofSource.algorithm();
    if (kind == whole.wanted().algorithm() || kind == whole.crc32c().algorithm()) {
      return Promise.of(
          require(
              ofSource,
              whole,
              kind == whole.wanted().algorithm() ? whole.wanted() : whole.crc32c()));
    }
    if (!kind.combines()) {
      // An MD5 or SHA can be computed only in order, so it takes the written bytes to do it.
      List<Entry> workFiles = upload.workFiles(parts);
      if (!workFiles.isEmpty()) {
        return tasks
            .run(new ChecksumRead.InOrder(copy.target(), List.copyOf(workFiles), kind))
            .map(found -> require(ofSource, whole, found));
      }
      return relayed ? readSourceAgain(ofSource, whole) : Promise.of(whole);
    }
    // Parts that the server kept or copied have no sum of the source's kind, so the source's says
    // nothing of the others.
    return prefix != null || (relayed && allCrc32c && copy.source().has(UncheckedReads.class))
        ? readSourceAgain(ofSource, whole)
        : Promise.of(whole);
  }

  private Checksums require(Checksum ofSource, Checksums whole, Checksum found)
      throws StoreException {
    sourceCheck.require(ofSource, new Checksums(whole.length(), whole.crc32c(), found));
    return whole;
  }

  /**
   * Parts in a bucket cannot be read back, so only the source can show that they were read right.
   * An ETag adds nothing to two reads that agree, and without it the second can be in parallel.
   */
  private Promise<Checksums> readSourceAgain(Checksum ofSource, Checksums whole) {
    boolean binding = ofSource.algorithm().provesDifference();
    return ChecksumRead.run(
            tasks, copy.source(), copy.file(), binding ? ofSource.algorithm() : Algorithm.CRC32C)
        .map(
            again -> {
              if (!again.crc32c().equals(whole.crc32c())) {
                throw StoreException.damaged(copy.item().uri(), again.crc32c(), whole.crc32c());
              }
              return binding ? require(ofSource, whole, again.wanted()) : whole;
            });
  }
}
