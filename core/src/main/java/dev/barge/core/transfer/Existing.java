package dev.barge.core.transfer;

/** What to do with a file that the target already has. */
public enum Existing {
  /** Replace it unless its content is proven equal. */
  UPDATE,
  OVERWRITE,
  KEEP
}
