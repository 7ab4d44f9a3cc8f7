package dev.barge.core.write;

import dev.barge.core.compare.Comparison;
import dev.barge.core.compare.Verdict;
import dev.barge.core.runtime.Promise;
import dev.barge.store.Checksum;
import dev.barge.store.Part;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of one {@link FileWrite}: a source's own, or ones that are made on the way. */
public interface Content {
  /**
   * Bytes that have reached the target.
   *
   * @param receipt set if they went in one step, and so are published; otherwise they are the parts
   * @param reused whether some were not sent, since the target already had them
   */
  record Sent(
      @Nullable Receipt receipt, List<Part> parts, @Nullable Checksum crc32c, boolean reused) {
    static Sent whole(Receipt receipt) {
      return new Sent(receipt, List.of(), receipt.checksum(), false);
    }
  }

  /** What a failure that no store explains is about. */
  String uri();

  /** Of bytes that are made on the way, only a guess until they are sent. */
  long size();

  /**
   * Whether {@link #compare} can show a file that this write did not publish to be equal. One CRC
   * cannot.
   */
  default boolean recognizesOthers() {
    return true;
  }

  /** False if its source can be read only once. */
  default boolean isRepeatable() {
    return true;
  }

  /** Begins or resumes the upload that it needs. Null if it is to go in one step. */
  @Nullable PendingUpload openUpload(WriteSpec spec, boolean onlyWhole) throws StoreException;

  /** Sends the bytes, and holds them against their source's checksum. */
  Promise<Sent> send(WriteSpec spec, @Nullable PendingUpload upload) throws StoreException;

  /** Compares a file with what it should hold. */
  Promise<Verdict> compare(Comparison comparison);

  /** Whether the last send failed only for want of an upload, or of one with larger parts. */
  boolean needsOtherUpload();

  /** Whether the last send has already been repeated as often as any request is. */
  boolean isRetriedByItself();

  /** Whether a later run could use the parts that were written before this failure. */
  boolean canResumeAfter(StoreException failure);
}
