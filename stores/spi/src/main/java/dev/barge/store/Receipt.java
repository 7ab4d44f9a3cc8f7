package dev.barge.store;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file that is under its name.
 *
 * @param version as a listing will show it; empty if that is not known
 * @param checksum of its content, if the caller did not see the bytes and the store can tell
 */
public record Receipt(Verification verification, String version, @Nullable Checksum checksum)
    implements Serializable {
  public Receipt(Verification verification, String version) {
    this(verification, version, null);
  }

  /** The file as far as this tells of it. */
  public Entry file(String path, long size) {
    return Entry.file(path, size, 0, version, null);
  }
}
