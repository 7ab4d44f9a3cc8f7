package dev.barge.store;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;

/**
 * The receipt for a written part.
 *
 * @param crc32c for a part that the server copied, it may be of the source's best checksum's kind
 * @param token the store's name for the attempt that succeeded
 */
public record Part(long length, Checksum crc32c, String token, Verification verification)
    implements Serializable {
  /** How the least well checked of some parts was checked. */
  public static Verification weakest(List<Part> parts) {
    return parts.stream().map(Part::verification).max(Comparator.naturalOrder()).orElseThrow();
  }
}
