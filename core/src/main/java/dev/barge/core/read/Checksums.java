package dev.barge.core.read;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import java.io.Serializable;
import java.util.List;

/**
 * The checksums of bytes that were read.
 *
 * @param wanted by the algorithm that the reader was asked for, which may be CRC32C again
 */
public record Checksums(long length, Checksum crc32c, Checksum wanted) implements Serializable {
  /** The sums of consecutive ranges taken together. */
  public static Checksums join(List<Checksums> ranges) {
    Checksums all = ranges.get(0);
    for (Checksums next : ranges.subList(1, ranges.size())) {
      all =
          new Checksums(
              all.length + next.length,
              all.crc32c.followedBy(next.crc32c, next.length),
              all.wanted.followedBy(next.wanted, next.length));
    }
    return all;
  }

  /** Whether a CRC of this kind has no blind spot in common with a CRC32C. */
  public static boolean isSecondCrc(Algorithm algorithm) {
    return algorithm.combines() && algorithm != Algorithm.CRC32C;
  }
}
