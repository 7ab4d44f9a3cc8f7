package dev.barge.core.write;

import dev.barge.core.append.Appends;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Parts;
import dev.barge.core.runtime.Task;
import dev.barge.core.state.UploadTable;
import dev.barge.core.state.UploadTable.Written;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Receipt;
import dev.barge.store.SequentialReads;
import dev.barge.store.StoreException;
import dev.barge.store.UncheckedReads;
import dev.barge.store.Upload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies a file in parts, keeping those of an earlier run, and publishes it once they add up to the
 * source.
 */
final class CopiedContent {
  // A stop loses the parts in flight, so beyond these no more than a quarter of a file is in
  // flight.
  private static final int MIN_PARTS_AT_ONCE = 4;
  private static final long MIN_BYTES_AT_ONCE = 512 << 20;

  private final FileWrite copy;
  private final UploadTable uploads;
  private final SharedUpload shared;
  private Upload upload;
  private final Map<Integer, Written> earlier;
  private final boolean byServer;
  private final @Nullable Prefix prefix;

  /** The source's best checksum, if it has any. */
  private final @Nullable Checksum stored;

  /** What each part is summed by, beside its CRC32C. */
  private final Algorithm algorithm;

  private final Map<Integer, Part> writtenElsewhere = new ConcurrentHashMap<>();
  private volatile boolean hasParts;

  /** Whether any part may have come by way of this machine. */
  private volatile boolean relayed;

  private CopiedContent(
      FileWrite copy,
      NewFile file,
      Upload upload,
      Map<Integer, Written> earlier,
      boolean byServer,
      @Nullable Checksum stored) {
    this.copy = copy;
    this.uploads = copy.destination().uploads();
    this.upload = upload;
    this.shared = new SharedUpload(copy.target(), file, upload, earlier);
    this.earlier = earlier;
    this.byServer = byServer;
    this.stored = stored;
    this.prefix = copy.growth().prefix();
    if (prefix != null) {
      this.algorithm = prefix.algorithm();
    } else if (stored != null && Appends.isSecondSum(stored.algorithm())) {
      this.algorithm = stored.algorithm();
    } else {
      this.algorithm = copy.growth().secondSum();
    }
    this.hasParts = !earlier.isEmpty();
    this.relayed = !byServer;
  }

  static void start(FileWrite copy, boolean byServer) throws StoreException {
    Details details =
        copy.retrier().call(copy.sourceUri(), attempt -> copy.source().details(copy.file()));
    Checksum stored = details.checksums().isEmpty() ? null : details.checksums().get(0);
    NewFile file =
        copy.order()
            .newFile(
                copy.retrier()
                    .call(copy.sourceUri(), attempt -> copy.order().attributesIn(details)));
    PendingUpload.Open open =
        PendingUpload.open(
            copy.destination(),
            file,
            PendingUpload.state(copy.file(), file.attributes()),
            /* mayResume= */ !copy.file().version().isEmpty());
    new CopiedContent(copy, file, open.upload(), open.earlier(), byServer, stored).writeParts();
  }

  private void writeParts() {
    ByteRange whole = ByteRange.whole(copy.file());
    long partBytes = upload.partBytes();
    Parts.run(
        copy.tasks().scheduler(),
        whole.pieceCount(partBytes),
        upload.inSequence() || SequentialReads.readsInOrder(copy.source(), copy.file())
            ? 1
            : (int)
                Math.max(
                    MIN_PARTS_AT_ONCE, Math.max(MIN_BYTES_AT_ONCE, whole.length() / 4) / partBytes),
        (index, done, failed) -> keepOrWrite(index, whole.piece(index, partBytes), done, failed),
        this::check,
        this::stop);
  }

  private void keepOrWrite(
      int index, ByteRange range, Consumer<Written> done, Consumer<Exception> failed) {
    Written recorded = earlier.get(index);
    Written kept;
    try {
      kept =
          recorded != null
                  && recorded.part().length() == range.length()
                  && targetHolds(index, recorded.part())
              ? recorded
              : null;
    } catch (StoreException | RuntimeException e) {
      failed.accept(e);
      return;
    }
    if (kept != null) {
      copy.destination().progress().resumed(range.length());
      copy.advanced(range.length());
      copy.reusedBytes();
      done.accept(kept);
    } else {
      copy.tasks()
          .run(
              new PartWrite(
                  copy.order(),
                  shared,
                  index,
                  range,
                  algorithm,
                  stored != null,
                  byServer,
                  prefix == null ? null : prefix.pieceAt(range)),
              copy,
              result -> done.accept(wrote(index, result)),
              failed);
    }
  }

  private Written wrote(int index, PartWrite.Result result) {
    Written written = result.written();
    if (result.relayed()) {
      relayed = true;
    } else {
      copy.advanced(written.part().length());
      if (prefix != null) {
        copy.reusedBytes();
        prefix.copied().addAndGet(written.part().length());
      }
    }
    if (result.elsewhere()) {
      writtenElsewhere.put(index, written.part());
    }
    uploads.wrote(copy.targetPath(), index, written);
    hasParts = true;
    return written;
  }

  /**
   * An upload knows only the parts that it was told of, or wrote itself. Call it when none runs.
   */
  private void gatherParts() throws StoreException {
    if (!writtenElsewhere.isEmpty()) {
      upload = copy.retrier().call(copy.targetUri(), attempt -> shared.resume(writtenElsewhere));
      writtenElsewhere.clear();
    }
  }

  private boolean targetHolds(int index, Part part) throws StoreException {
    return copy.retrier()
        .call(
            copy.targetUri(),
            attempt -> {
              attempt.expectServerWork(part.length());
              return upload.holds(index, part);
            });
  }

  /** Compares the parts with the source's own checksum. */
  private void check(List<Written> written) throws StoreException {
    gatherParts();
    List<Part> parts = new ArrayList<>();
    List<Checksums> sums = new ArrayList<>();
    // A server that copies a part reports only its CRC32C.
    boolean allSummed = written.stream().allMatch(one -> one.checksum().algorithm() == algorithm);
    // Or it reports only the source's kind of CRC, which then stands in for every part's CRC32C.
    boolean allCrc32c =
        written.stream().allMatch(one -> one.part().crc32c().algorithm() == Algorithm.CRC32C);
    for (Written one : written) {
      parts.add(one.part());
      sums.add(
          new Checksums(
              one.part().length(),
              allCrc32c ? one.part().crc32c() : one.checksum(),
              allSummed ? one.checksum() : one.part().crc32c()));
    }
    Checksums whole = Checksums.join(sums);
    copy.growth().summed().accept(whole);
    if (stored != null && stored.algorithm() == whole.wanted().algorithm()) {
      copy.requireMatch(stored, whole);
    } else if (stored != null && stored.algorithm() == whole.crc32c().algorithm()) {
      copy.requireMatch(stored, new Checksums(whole.length(), whole.crc32c(), whole.crc32c()));
    } else if (stored != null && !stored.algorithm().combines()) {
      // An MD5 or SHA can be computed only in order, so it takes the written bytes to do it.
      List<Entry> workFiles =
          copy.retrier().call(copy.targetUri(), attempt -> upload.workFiles(parts));
      if (!workFiles.isEmpty()) {
        checkWorkFiles(stored, workFiles, parts, whole);
        return;
      } else if (relayed) {
        checkBySecondRead(stored, parts, whole);
        return;
      }
    } else if (stored != null && prefix != null) {
      // The parts that were kept have no sum of the source's kind.
      checkBySecondRead(stored, parts, whole);
      return;
    } else if (stored != null && relayed && allCrc32c && copy.source().has(UncheckedReads.class)) {
      // The server copied some parts, so the source's CRC says nothing of those that came this way.
      checkBySecondRead(stored, parts, whole);
      return;
    }
    publish(parts, whole);
  }

  private void checkWorkFiles(
      Checksum ofSource, List<Entry> workFiles, List<Part> parts, Checksums whole) {
    Task<Checksum> sum =
        new ChecksumRead.InOrder(copy.target(), List.copyOf(workFiles), ofSource.algorithm());
    Parts.<Checksum>run(
        copy.tasks().scheduler(),
        1,
        1,
        (index, done, failed) -> copy.tasks().run(sum, Meter.NONE, done, failed),
        found -> {
          copy.requireMatch(ofSource, new Checksums(whole.length(), whole.crc32c(), found.get(0)));
          publish(parts, whole);
        },
        this::stop);
  }

  /**
   * Parts in a bucket cannot be read back, so only the source can show that they were read right.
   * An ETag adds nothing to two reads that agree, and without it the second can be in parallel.
   */
  private void checkBySecondRead(Checksum ofSource, List<Part> parts, Checksums whole) {
    boolean binding = ofSource.algorithm().provesDifference();
    ChecksumRead.run(
        copy.tasks(),
        copy.source(),
        copy.file(),
        binding ? ofSource.algorithm() : Algorithm.CRC32C,
        again -> {
          if (!again.crc32c().equals(whole.crc32c())) {
            throw StoreException.damaged(copy.sourceUri(), again.crc32c(), whole.crc32c());
          }
          if (binding) {
            copy.requireMatch(ofSource, again);
          }
          publish(parts, whole);
        },
        this::stop);
  }

  private void publish(List<Part> parts, Checksums whole) throws StoreException {
    copy.retrier().run(copy.sourceUri(), attempt -> copy.source().confirmUnchanged(copy.file()));

    Receipt receipt =
        PendingUpload.publish(
            copy.destination(), copy.targetPath(), upload, parts, whole.length(), whole.crc32c());
    copy.published(receipt, whole.crc32c());
  }

  private void stop(Exception failure) {
    StoreException reason = StoreException.explaining(copy.sourceUri(), failure);
    // Credentials that expire are refused like any others.
    boolean mayPass = !reason.isAnswer() || reason.kind() == StoreException.Kind.DENIED;
    copy.resendIfDamaged(
        mayPass && hasParts && uploads.remembers()
            ? reason.adding(PendingUpload.PARTS_KEPT)
            : PendingUpload.abortAfter(reason, copy.targetUri(), this::abort));
  }

  private void abort() throws StoreException {
    copy.retrier()
        .cleanUp(
            copy.targetUri(),
            attempt -> {
              Upload whole =
                  writtenElsewhere.isEmpty() ? upload : shared.resumeIfThere(writtenElsewhere);
              (whole != null ? whole : upload).abort();
            });
    uploads.ended(copy.targetPath());
  }
}
