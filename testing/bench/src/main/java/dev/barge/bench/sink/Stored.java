package dev.barge.bench.sink;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the sink knows of an object or a part.
 *
 * @param content null if the bytes were discarded
 */
record Stored(long size, Checksum crc32c, String etag, @Nullable Path content) {
  static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[64 * 1024]);

  /** Sums and discards so many bytes, or all if the stream has fewer. */
  static Stored drain(InputStream in, long most) throws IOException {
    Hasher hasher = Algorithm.CRC32C.newHasher();
    byte[] buffer = BUFFER.get();
    long size = 0;
    for (int count;
        size < most && (count = in.read(buffer, 0, (int) Math.min(buffer.length, most - size))) > 0;
        size += count) {
      hasher.update(buffer, 0, count);
    }
    return discarded(size, hasher.finish());
  }

  /** An ETag with a count is no MD5, so no client holds the bytes against it. */
  static Stored discarded(long size, Checksum crc32c) {
    return new Stored(size, crc32c, crc32c.hex().repeat(4) + "-1", null);
  }

  Stored followedBy(Stored next) {
    return discarded(size + next.size, crc32c.followedBy(next.crc32c, next.size));
  }
}
