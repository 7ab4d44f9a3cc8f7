package dev.barge.core.compare;

/** How much it takes to call two files equal. */
public enum CompareMode {
  /** Files are read only if their stored checksums disagree without proving a difference. */
  NO_READING,
  USUAL,
  /** One 32-bit CRC is never enough. */
  SUSPICIOUS,
  /** The same, and the copy is read whatever checksum it has. */
  READING_COPY,
  /** Stored checksums count for nothing. */
  READING
}
