package dev.barge.core.write;

import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Traffic;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import dev.barge.store.Payload;
import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.OutputStream;

/** Gathered bytes on their way to a target, for one attempt. */
record SpooledPayload(Spool spool, Checksum crc32c, Traffic traffic, Meter meter, Attempt attempt)
    implements Payload {
  @Override
  public long length() {
    return spool.length();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    byte[] slice = new byte[(int) Math.min(length(), traffic.sliceBytes())];
    for (long position = 0; position < length(); position += slice.length) {
      int count = (int) Math.min(slice.length, length() - position);
      spool.copy(position, slice, 0, count);
      traffic.beforeWriting(count);
      out.write(slice, 0, count);
      attempt.moved(count);
      meter.sent(count);
    }
    attempt.expectServerWork(length());
  }

  @Override
  public Checksum checksum(Algorithm algorithm) throws StoreException {
    if (algorithm == Algorithm.CRC32C) {
      return crc32c;
    }
    Hasher hasher = algorithm.newHasher();
    byte[] slice = new byte[(int) Math.min(length(), 1 << 16)];
    for (long position = 0; position < length(); position += slice.length) {
      int count = (int) Math.min(slice.length, length() - position);
      spool.copy(position, slice, 0, count);
      hasher.update(slice, 0, count);
    }
    return hasher.finish();
  }
}
