package dev.barge.core.compare;

import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Verification;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison found.
 *
 * @param how {@link Verification#NONE} if nothing could be compared
 * @param checksum of the copy, if it is equal and its bytes were compared as they are
 * @param ofSource what its store told on the way, if it was asked
 */
public record Verdict(
    Verification how,
    boolean isEqual,
    @Nullable Checksum checksum,
    @Nullable Details ofSource,
    @Nullable Details ofCopy) {
  public Verdict(Verification how, boolean isEqual) {
    this(how, isEqual, null, null, null);
  }
}
