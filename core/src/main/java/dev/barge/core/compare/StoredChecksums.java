package dev.barge.core.compare;

import dev.barge.core.list.Item;
import dev.barge.core.read.ReadTask;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Details;
import dev.barge.store.StoreException;

/** Asks a store for the checksums that it holds of a file. */
record StoredChecksums(Item file) implements ReadTask<Details> {
  @Override
  public Details run(TaskGroup tasks, Meter meter) throws StoreException {
    return tasks.call(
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
