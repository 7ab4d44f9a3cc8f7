package dev.barge.store;

import java.util.Locale;

/** How a copy is known to be right. */
public enum Verification {
  /** The server compared a CRC32C with the bytes that it received. */
  SERVER_CRC32C,
  /** The server computed the same CRC-64 from the bytes that it received. */
  SERVER_CRC64,
  /** The server computed the same MD5 from the bytes that it received. */
  SERVER_MD5,
  /** DataNodes checked the CRC of every packet. */
  DATANODE_CRC,
  /** Both stores hold the same checksum for the file. */
  STORED_CHECKSUMS,
  /** The server copied a pinned version, and holds no checksum that compares with the source's. */
  SERVER_COPY,
  /** The bytes were read back and their checksum compared. */
  READ_BACK,
  /** Both files are still the versions that an earlier job verified. */
  LEDGER,
  /** Only for a copy that differs: it lacks a header, user metadata or a tag of its source. */
  METADATA,
  /** The store checked nothing, so the caller must read the copy back. */
  NONE;

  /** As users see it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
