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
 * @param listsLate a listing may lack a new file, or show one that was replaced or deleted
 * @param ciphertext encrypted files are read and written as they are stored, and their keys are
 *     their {@code raw.} extended attributes
 */
public record Traits(
    boolean realDirectories,
    boolean pinnedReads,
    boolean slowStreams,
    boolean checksumFirst,
    long splitAboveBytes,
    long serverCopySplitAboveBytes,
    Requests requests,
    boolean listsLate,
    boolean ciphertext) {
  public Traits(
      boolean realDirectories,
      boolean pinnedReads,
      boolean slowStreams,
      boolean checksumFirst,
      long splitAboveBytes,
      long serverCopySplitAboveBytes,
      Requests requests) {
    this(
        realDirectories,
        pinnedReads,
        slowStreams,
        checksumFirst,
        splitAboveBytes,
        serverCopySplitAboveBytes,
        requests,
        false,
        false);
  }

  /**
   * About how many requests it takes to read a range, to write a file or part, and to delete a
   * file.
   */
  public record Requests(int toRead, int toWrite, double toDelete) {
    public static final Requests NONE = new Requests(0, 0, 0);
  }

  public static Traits fileSystem(long splitAboveBytes, Requests requests) {
    return new Traits(true, false, false, false, splitAboveBytes, 0, requests);
  }

  /** A bucket, where a read or a write is one request. */
  public static Traits objectStore(
      long splitAboveBytes, long serverCopySplitAboveBytes, double requestsToDelete) {
    return new Traits(
        /* realDirectories= */ false,
        /* pinnedReads= */ true,
        /* slowStreams= */ true,
        /* checksumFirst= */ true,
        splitAboveBytes,
        serverCopySplitAboveBytes,
        new Requests(1, 1, requestsToDelete));
  }

  /**
   * The same where listings lag, so that the last look before a delete takes a request of its own.
   */
  public Traits listingLate() {
    return new Traits(
        realDirectories,
        pinnedReads,
        slowStreams,
        checksumFirst,
        splitAboveBytes,
        serverCopySplitAboveBytes,
        new Requests(requests.toRead(), requests.toWrite(), requests.toDelete() + 1),
        true,
        ciphertext);
  }

  public Traits withCiphertext() {
    return new Traits(
        realDirectories,
        pinnedReads,
        slowStreams,
        checksumFirst,
        splitAboveBytes,
        serverCopySplitAboveBytes,
        requests,
        listsLate,
        true);
  }

  /** Whether reading uses the network. */
  public boolean isRemote() {
    return requests.toRead() > 0;
  }
}
