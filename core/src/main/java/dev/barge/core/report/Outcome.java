package dev.barge.core.report;

import dev.barge.store.StoreException;
import dev.barge.store.Verification;

/** What became of one file or directory. In a dry run, what would. */
public sealed interface Outcome {
  /**
   * A file was copied.
   *
   * @param verification {@link Verification#NONE} only in a dry run
   */
  record Copied(
      String source, String target, long size, boolean replaced, Verification verification)
      implements Outcome {}

  /**
   * A file was left as it is.
   *
   * @param equal false if it was kept without being compared
   */
  record Skipped(String source, String target, long size, boolean equal) implements Outcome {}

  /** A directory was created. */
  record Created(String target) implements Outcome {}

  /** A source was not copied. */
  record Failed(String source, StoreException reason) implements Outcome {}
}
