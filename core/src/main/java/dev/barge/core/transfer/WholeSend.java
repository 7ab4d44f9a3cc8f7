package dev.barge.core.transfer;

import dev.barge.core.run.Attempt;
import dev.barge.core.run.Meter;
import dev.barge.core.run.Workplace;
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
record WholeSend(CopyOrder order) implements SendTask<WholeSend.Result> {
  record Result(Receipt receipt, Preserved preserved) implements Serializable {}

  @Override
  public ByteRange range() {
    return ByteRange.whole(order.file());
  }

  @Override
  public Result run(Workplace workplace, Meter meter) throws StoreException {
    Agreement agreement = new Agreement(order.item());
    return workplace.retrier().call(uri(), attempt -> send(workplace, meter, agreement, attempt));
  }

  private Result send(Workplace workplace, Meter meter, Agreement agreement, Attempt attempt)
      throws StoreException {
    ByteRange whole = range();
    for (Preserved layout = Preserved.NONE; ; ) {
      try (SourcePayload payload =
          new SourcePayload(workplace, order, whole, layout, meter, attempt)) {
        Details details = payload.open();
        NewFile copy = order.newFile(order.attributesIn(details));
        layout = copy.attributes().preserved();
        // An object may tell, only as it is opened, that its copy is to be erasure-coded.
        if (layout.has(Attribute.EC) && payload.lacksMemory(layout)) {
          continue;
        }
        if (!details.checksums().isEmpty()) {
          Checksum stored = details.checksums().get(0);
          payload.expect(stored.algorithm(), sums -> agreement.require(stored, sums));
        }
        Receipt receipt = order.target().write(copy, payload);
        return new Result(
            new Receipt(receipt.verification(), receipt.version(), payload.delivered().crc32c()),
            layout);
      }
    }
  }
}
