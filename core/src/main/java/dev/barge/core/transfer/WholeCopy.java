package dev.barge.core.transfer;

import dev.barge.core.run.Attempt;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import org.jspecify.annotations.Nullable;

/** Copies a file in one write. */
final class WholeCopy {
  private final FileTask task;
  private final @Nullable Details known;
  private @Nullable Checksum doubted;

  /** With the details already {@code known}, the source may be read in parallel ranges. */
  WholeCopy(FileTask task, @Nullable Details known) {
    this.task = task;
    this.known = known;
  }

  Verification run(Attempt attempt) throws StoreException {
    try (SourcePayload payload = new SourcePayload(task, ByteRange.whole(task.file()), attempt)) {
      Details details = known != null ? known : payload.open();
      if (!details.checksums().isEmpty()) {
        Checksum stored = details.checksums().get(0);
        payload.expect(stored.algorithm(), sums -> check(stored, sums));
      }
      return task.target().write(task.newFile(details.attributes()), payload);
    }
  }

  /** If two reads agree with each other and not with an ETag, it only looked like an MD5. */
  private void check(Checksum stored, Sums read) throws StoreException {
    if (read.wanted().equals(stored)
        || (!stored.algorithm().provesDifference() && read.crc32c().equals(doubted))) {
      return;
    }
    doubted = read.crc32c();
    throw StoreException.damaged(task.sourceUri(), stored, read.wanted());
  }
}
