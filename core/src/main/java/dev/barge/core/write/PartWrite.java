package dev.barge.core.write;

import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.UploadTable.Written;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Part;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Writes one part of an upload.
 *
 * @param algorithm what the part is summed by, beside its CRC32C
 * @param covered whether the source has a checksum by which the parts will be judged
 * @param byServer whether to ask the server to copy it first
 * @param held the same bytes in the object that is being replaced
 */
record PartWrite(
    CopySpec spec,
    SharedUpload upload,
    int index,
    ByteRange range,
    Algorithm algorithm,
    boolean covered,
    boolean byServer,
    Prefix.@Nullable Piece held)
    implements SendTask<PartWrite.Result> {
  /**
   * A part that is durable.
   *
   * @param relayed whether its bytes came by way of the process that wrote it
   * @param elsewhere whether that process is another than the one that began the upload
   */
  record Result(Written written, boolean relayed, boolean elsewhere) implements Serializable {}

  @Override
  public Result run(TaskGroup tasks, Meter meter) throws StoreException {
    return tasks.call(uri(), attempt -> write(tasks, meter, attempt));
  }

  private Result write(TaskGroup tasks, Meter meter, Attempt attempt) throws StoreException {
    Upload open = upload.open(attempt);
    if (byServer) {
      attempt.expectServerWork(range.length());
      Part part = open.copy(index, spec.source(), spec.file(), range);
      if (part != null) {
        attempt.moved(range.length());
        return new Result(new Written(part, part.crc32c()), false, upload.isOnWorker());
      }
    }
    Written kept = held == null ? null : keep(open, held, attempt);
    if (kept != null) {
      return new Result(kept, false, upload.isOnWorker());
    }
    try (SourcePayload payload =
        new SourcePayload(tasks, spec, range, upload.layout(), meter, attempt)) {
      if (covered) {
        payload.expect(algorithm, sums -> {});
      } else {
        payload.sumBy(algorithm);
      }
      Part part = open.write(index, payload);
      return new Result(new Written(part, payload.delivered().wanted()), true, upload.isOnWorker());
    }
  }

  /** Null if the server cannot copy it, or found other bytes than the source has. */
  private @Nullable Written keep(Upload open, Prefix.Piece piece, Attempt attempt)
      throws StoreException {
    attempt.expectServerWork(range.length());
    Part part = open.copy(index, spec.target(), piece.object(), range);
    Checksums sums = piece.sums();
    if (part == null
        || (part.crc32c().algorithm() == Algorithm.CRC32C
            && !part.crc32c().equals(sums.crc32c()))) {
      return null;
    }
    attempt.moved(range.length());
    return new Written(
        new Part(part.length(), sums.crc32c(), part.token(), part.verification()), sums.wanted());
  }
}
