package dev.barge.core.write;

import dev.barge.core.runtime.Task;
import dev.barge.store.ByteRange;
import dev.barge.store.Locality;
import dev.barge.store.Names;
import dev.barge.store.SequentialReads;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task that reads a range of a file, and writes it to the file's copy. */
public interface SendTask<R> extends Task<R> {
  CopySpec spec();

  ByteRange range();

  @Override
  default String uri() {
    return spec().write().uri();
  }

  @Override
  default @Nullable String workDirectoryUri() {
    return Names.parent(uri());
  }

  @Override
  default List<String> hosts() throws StoreException {
    return Locality.hosts(spec().source(), spec().file(), range());
  }

  @Override
  default boolean staysHere() {
    return SequentialReads.readsOnlyHere(spec().source(), spec().file());
  }

  /** The file counts with its last range. */
  @Override
  default Size size() {
    ByteRange range = range();
    return new Size(range.end() == spec().file().size() ? 1 : 0, range.length(), 0);
  }
}
