package dev.barge.core.transfer;

import dev.barge.core.run.Attempt;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a file in parts, and publishes it once they add up to the source. */
final class SplitCopy {
  private final FileTask task;
  private final Upload upload;
  private final boolean byServer;

  /** The source's own checksum, if it has one that the parts' checksums can add up to. */
  private final @Nullable Checksum stored;

  private record Written(Part part, Sums sums) {}

  private SplitCopy(FileTask task, Upload upload, boolean byServer, @Nullable Checksum stored) {
    this.task = task;
    this.upload = upload;
    this.byServer = byServer;
    this.stored = stored;
  }

  static void start(FileTask task, boolean byServer) throws StoreException {
    Details details =
        task.retrier().call(task.sourceUri(), attempt -> task.source().details(task.file()));
    Checksum stored = null;
    for (Checksum checksum : details.checksums()) {
      if (stored == null && checksum.algorithm().combines()) {
        stored = checksum;
      }
    }
    // An MD5 or SHA can be checked only in order, which a target that takes a stream allows.
    if (stored == null
        && !details.checksums().isEmpty()
        && !task.target().traits().checksumFirst()) {
      task.sendWhole(details);
      return;
    }
    NewFile file = task.newFile(details.attributes());
    Upload upload = task.retrier().call(task.targetUri(), attempt -> task.target().begin(file));
    new SplitCopy(task, upload, byServer, stored).writeParts();
  }

  private void writeParts() {
    ByteRange whole = ByteRange.whole(task.file());
    long partBytes = upload.partBytes();
    Parts.run(
        task.workplace().scheduler(),
        whole.pieceCount(partBytes),
        index ->
            task.retrier()
                .call(
                    task.targetUri(),
                    attempt -> write(index, whole.piece(index, partBytes), attempt)),
        this::publish,
        this::abort);
  }

  private Written write(int index, ByteRange range, Attempt attempt) throws StoreException {
    if (byServer) {
      attempt.expectServerWork(range.length());
      Part part = upload.copy(index, task.source(), task.file(), range);
      if (part != null) {
        attempt.moved(range.length());
        task.advanced(range.length());
        return new Written(part, new Sums(part.length(), part.crc32c(), part.crc32c()));
      }
    }
    try (SourcePayload payload = new SourcePayload(task, range, attempt)) {
      if (stored != null) {
        payload.expect(stored.algorithm(), sums -> {});
      }
      return new Written(upload.write(index, payload), payload.sums());
    }
  }

  private void publish(List<Written> written) throws StoreException {
    List<Part> parts = new ArrayList<>();
    List<Sums> sums = new ArrayList<>();
    for (Written one : written) {
      parts.add(one.part());
      sums.add(one.sums());
    }
    Sums whole = Sums.join(sums);
    // A server that copies a part reports only its CRC32C.
    boolean comparable =
        stored != null
            && sums.stream().allMatch(part -> part.wanted().algorithm() == stored.algorithm());
    if (stored != null && comparable && !stored.equals(whole.wanted())) {
      throw StoreException.damaged(task.sourceUri(), stored, whole.wanted());
    }
    task.retrier().run(task.sourceUri(), attempt -> task.source().confirmUnchanged(task.file()));
    if (task.mustKeepTarget()) {
      task.retrier().cleanUp(task.targetUri(), attempt -> upload.abort());
      task.keep();
      return;
    }
    task.published(
        task.retrier()
            .call(
                task.targetUri(),
                attempt -> {
                  attempt.expectServerWork(whole.length());
                  return publishOnce(parts, whole.crc32c());
                })
            .get());
  }

  /** Parts that do not add up will not the next time either, so that is no reason to retry. */
  private Attempt.Wait<Verification> publishOnce(List<Part> parts, Checksum crc32c)
      throws StoreException {
    try {
      Verification verification = upload.publish(parts, crc32c);
      return () -> verification;
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.CORRUPT) {
        throw e;
      }
      return () -> {
        throw e;
      };
    }
  }

  private void abort(Exception failure) {
    StoreException reason = Transfers.explain(task.sourceUri(), failure);
    try {
      task.retrier().cleanUp(task.targetUri(), attempt -> upload.abort());
    } catch (StoreException | RuntimeException cleanup) {
      reason =
          FileTask.leaving(
              reason, "The parts already written", Transfers.explain(task.targetUri(), cleanup));
    }
    task.resendIfDamaged(reason);
  }
}
