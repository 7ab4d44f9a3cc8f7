package dev.barge.http.objects;

import dev.barge.store.Traits;

/** How an object is split, in a store that takes parts of at least so many bytes, and so many. */
public record PartSizes(long leastBytes, long mostParts) {
  /** Past this many parts there is parallelism enough, and larger ones save requests. */
  private static final long PARTS_BEFORE_GROWING = 256;

  public long splitAboveBytes() {
    return 2 * leastBytes;
  }

  public Traits.Parts traits(long copyAboveBytes) {
    return new Traits.Parts(splitAboveBytes(), copyAboveBytes, this::partBytes);
  }

  public long partBytes(long size) {
    long usual = size > PARTS_BEFORE_GROWING * leastBytes ? 2 * leastBytes : leastBytes;
    long neededMebibytes = ((size + mostParts - 1) / mostParts + (1 << 20) - 1) >> 20;
    return Math.max(usual, neededMebibytes << 20);
  }
}
