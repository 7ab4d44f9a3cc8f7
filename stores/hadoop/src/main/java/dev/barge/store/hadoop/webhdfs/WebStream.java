package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Response;
import dev.barge.store.Algorithm;
import dev.barge.store.ArrayInput;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The body of a DataNode's reply, which may be checked once it has all arrived. */
final class WebStream extends ArrayInput {
  private final Response reply;
  private final @Nullable Check check;
  private final Hasher crc32c = Algorithm.CRC32C.newHasher();
  private final Supplier<StoreException> ifLonger;
  private long left;

  /**
   * What a whole file should add up to.
   *
   * @param onMismatch is given the CRC32C of what arrived
   */
  record Check(BlockDigest.Stored stored, BlockDigest computed, MismatchHandler onMismatch) {}

  /** Fails if the bytes were damaged. */
  interface MismatchHandler {
    void handle(Checksum arrived) throws IOException;
  }

  WebStream(Response reply, long length, @Nullable Check check, Supplier<StoreException> ifLonger) {
    this.ifLonger = ifLonger;
    this.reply = reply;
    this.left = length;
    this.check = check;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = left == 0 ? -1 : reply.read(buffer, offset, (int) Math.min(length, left));
    if (count > 0) {
      left -= count;
      if (left == 0) {
        requireEnd();
      }
      if (check != null) {
        check.computed().update(buffer, offset, count);
        crc32c.update(buffer, offset, count);
        if (left == 0 && !check.stored().matches(check.computed())) {
          check.onMismatch().handle(crc32c.finish());
        }
      }
    }
    return count;
  }

  /** A reply in chunks does not tell its length beforehand. */
  void requireEnd() throws IOException {
    if (reply.read(new byte[1], 0, 1) >= 0) {
      throw ifLonger.get();
    }
  }

  @Override
  public void close() {
    reply.close();
  }
}
