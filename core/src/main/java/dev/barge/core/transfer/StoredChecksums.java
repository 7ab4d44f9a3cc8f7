package dev.barge.core.transfer;

import dev.barge.core.list.Item;
import dev.barge.core.run.Meter;
import dev.barge.core.run.Workplace;
import dev.barge.store.Details;
import dev.barge.store.StoreException;

/** Asks a store for the checksums that it holds of a file. */
record StoredChecksums(Item file) implements ReadTask<Details> {
  @Override
  public Details run(Workplace workplace, Meter meter) throws StoreException {
    return workplace
        .retrier()
        .call(
            uri(),
            attempt -> {
              attempt.expectServerWork(file.entry().size());
              return file.store().provenDetails(file.entry());
            });
  }

  @Override
  public Size size() {
    return Size.NONE;
  }
}
