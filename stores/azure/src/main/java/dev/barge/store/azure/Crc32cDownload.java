package dev.barge.store.azure;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Hasher;
import dev.barge.store.StoreException;

/** The download of a whole blob, which tells if the bytes turn out to differ from a CRC32C. */
final class Crc32cDownload implements Download {
  private final Download download;
  private final Checksum expected;
  private final Runnable onMismatch;
  private final Hasher hasher = Algorithm.CRC32C.newHasher();
  private long left;

  Crc32cDownload(Download download, long size, Checksum expected, Runnable onMismatch) {
    this.download = download;
    this.left = size;
    this.expected = expected;
    this.onMismatch = onMismatch;
  }

  @Override
  public Details details() {
    return download.details();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    int count = download.read(buffer, offset, length);
    if (count > 0) {
      hasher.update(buffer, offset, count);
      left -= count;
      if (left == 0 && !hasher.finish().equals(expected)) {
        onMismatch.run();
      }
    }
    return count;
  }

  @Override
  public void close() {
    download.close();
  }
}
