package dev.barge.store;

/**
 * A store's limits and abilities.
 *
 * @param realDirectories directories exist in their own right, and not only as key prefixes
 * @param pinnedReads the server refuses to read any version but the listed one
 * @param slowStreams one connection is slow enough that parallel ranges pay
 * @param checksumFirst a write needs its checksum before its bytes
 * @param splitAboveBytes larger files are written in parts
 * @param serverCopySplitAboveBytes larger files are copied by the server in parts
 */
public record Traits(
    boolean realDirectories,
    boolean pinnedReads,
    boolean slowStreams,
    boolean checksumFirst,
    long splitAboveBytes,
    long serverCopySplitAboveBytes) {

  public static Traits fileSystem(long splitAboveBytes) {
    return new Traits(true, false, false, false, splitAboveBytes, 0);
  }
}
