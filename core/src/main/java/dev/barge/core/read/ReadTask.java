package dev.barge.core.read;

import dev.barge.core.list.Item;
import dev.barge.core.runtime.Task;
import dev.barge.store.SequentialReads;

/** A task that reads one file, and writes nothing. */
public interface ReadTask<R> extends Task<R> {
  Item file();

  @Override
  default String uri() {
    return file().uri();
  }

  @Override
  default boolean staysHere() {
    return SequentialReads.readsOnlyHere(file().store(), file().entry());
  }
}
