package dev.barge.store.hadoop.har;

import dev.barge.store.Algorithm;
import dev.barge.store.ArrayInput;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Hasher;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** A whole file, compared at its end with the checksum that its store holds, if any. */
final class CheckedStream extends ArrayInput {
  private final String uri;
  private final Download download;
  private final @Nullable Checksum stored;
  private final Hasher hasher;
  private long left;

  CheckedStream(Store store, Entry file) throws StoreException {
    this.uri = store.uri(file.path());
    this.download = store.read(file, ByteRange.whole(file));
    this.stored =
        download.details().checksums().stream()
            .filter(checksum -> checksum.algorithm().provesDifference())
            .findFirst()
            .orElse(null);
    this.hasher = (stored == null ? Algorithm.CRC32C : stored.algorithm()).newHasher();
    this.left = file.size();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    if (left == 0) {
      return -1;
    }
    int count = download.read(buffer, offset, (int) Math.min(length, left));
    if (count < 0) {
      throw StoreException.unavailable(uri, "the data ended before the listed size.");
    }
    hasher.update(buffer, offset, count);
    left -= count;
    if (left == 0 && stored != null) {
      Checksum found = hasher.finish();
      if (!found.equals(stored)) {
        throw StoreException.damaged(uri, stored, found);
      }
    }
    return count;
  }

  @Override
  public void close() {
    download.close();
  }
}
