package dev.barge.core.transfer;

import dev.barge.store.Entry;

/** What to do with a file that the target already has. */
public enum Existing {
  /** Replace it unless its content is proven equal. */
  UPDATE(""),
  OVERWRITE("--overwrite"),
  KEEP("--no-clobber"),
  /** Compare it, and if it differs leave it and fail. */
  IMMUTABLE("--immutable"),
  /** Replace it only if its size differs. */
  SIZE_ONLY("--size-only"),
  /** Replace it only if its size differs or its source is newer. */
  SIZE_AND_TIME("--size-and-time");

  private final String option;

  Existing(String option) {
    this.option = option;
  }

  /** Empty for the default. */
  public String option() {
    return option;
  }

  /** Whether the listings alone are enough to leave the content as it is. */
  public boolean passes(Entry source, Entry copy) {
    return source.size() == copy.size()
        && (this == SIZE_ONLY
            || (this == SIZE_AND_TIME && source.modifiedMillis() <= copy.modifiedMillis()));
  }
}
