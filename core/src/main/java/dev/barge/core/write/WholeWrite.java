package dev.barge.core.write;

import dev.barge.core.read.SourceCheck;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import java.io.Serializable;

/** Reads a file and publishes its copy, in one step. */
record WholeWrite(CopySpec spec) implements SendTask<WholeWrite.Result> {
  record Result(Receipt receipt, Preserved preserved) implements Serializable {}

  @Override
  public ByteRange range() {
    return ByteRange.whole(spec.file());
  }

  @Override
  public Result run(TaskGroup tasks, Meter meter) throws StoreException {
    SourceCheck sourceCheck = new SourceCheck(spec.item());
    return tasks.call(uri(), attempt -> send(tasks, meter, sourceCheck, attempt));
  }

  private Result send(TaskGroup tasks, Meter meter, SourceCheck sourceCheck, Attempt attempt)
      throws StoreException {
    ByteRange whole = range();
    for (Preserved layout = Preserved.NONE; ; ) {
      try (SourcePayload payload = new SourcePayload(tasks, spec, whole, layout, meter, attempt)) {
        Details details = payload.open();
        NewFile copy = spec.newFile(spec.attributesIn(details));
        layout = copy.attributes().preserved();
        // An object may tell, only as it is opened, that its copy is to be erasure-coded.
        if (layout.has(Attribute.EC) && payload.lacksMemory(layout)) {
          continue;
        }
        if (!details.checksums().isEmpty()) {
          Checksum stored = details.checksums().get(0);
          payload.expect(stored.algorithm(), sums -> sourceCheck.require(stored, sums));
        }
        Receipt receipt = spec.target().write(copy, payload);
        return new Result(
            new Receipt(receipt.verification(), receipt.version(), payload.delivered().crc32c()),
            layout);
      }
    }
  }
}
