package dev.barge.core.append;

import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.CopySpec;
import dev.barge.core.write.SendTask;
import dev.barge.core.write.SourcePayload;
import dev.barge.store.Algorithm;
import dev.barge.store.Appending;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.Serializable;

/**
 * Adds one range of the source to a copy that ends where the range starts. Readers see these bytes
 * as they arrive, so they are held in memory until the source is known not to have changed. A
 * second run of the task finds another version of the copy, and adds nothing.
 */
record TailAppend(CopySpec spec, Entry copy, ByteRange range, Algorithm secondSum)
    implements SendTask<TailAppend.Result> {
  record Result(Entry copy, Checksums sums) implements Serializable {}

  @Override
  public Result run(TaskGroup tasks, Meter meter) throws StoreException {
    Checksums sums = tasks.call(uri(), attempt -> append(tasks, meter, attempt));
    Entry now = tasks.statFile(spec.target(), spec.write().path());
    if (now == null || now.size() != range.end()) {
      throw StoreException.changed(uri());
    }
    return new Result(now, sums);
  }

  private Checksums append(TaskGroup tasks, Meter meter, Attempt attempt) throws StoreException {
    // An object's checksum is of the whole, so only a second read can vouch for a range in time.
    Checksum first =
        spec.source().traits().realDirectories()
            ? null
            : ChecksumRead.read(tasks, spec.source(), spec.file(), range, null, attempt);
    Store target = spec.target();
    try (SourcePayload payload = SourcePayload.held(tasks, spec, range, meter, attempt)) {
      if (first == null) {
        payload.sumBy(secondSum);
      } else {
        payload.expect(
            secondSum,
            read -> {
              if (!first.equals(read.crc32c())) {
                throw StoreException.damaged(spec.item().uri(), first, read.crc32c());
              }
            });
      }
      Checksums sums = payload.sums();
      try {
        target.as(Appending.class).append(copy, payload, spec.write().durable());
      } catch (StoreException e) {
        // Another try would find the copy changed, or a file system that never appends.
        throw e.kind() == StoreException.Kind.UNAVAILABLE
            ? StoreException.failed(e.subject(), e.reason(), e)
            : e;
      }
      payload.delivered();
      return sums;
    }
  }
}
