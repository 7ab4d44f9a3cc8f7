package dev.barge.core.list;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Fetches a listing in the background, one batch ahead of its reader. */
final class Pager implements AutoCloseable {
  private final TaskGroup tasks;
  private final String uri;
  private final Listing listing;
  private final int batchEntries;
  private @Nullable Future<Batch> pending;
  private boolean ended;

  private record Batch(List<Entry> entries, boolean last) {}

  /** Each batch has at least {@code batchEntries} entries, unless it is the last. */
  Pager(TaskGroup tasks, String uri, Listing listing, int batchEntries) {
    this.tasks = tasks;
    this.uri = uri;
    this.listing = listing;
    this.batchEntries = batchEntries;
  }

  void start() {
    if (pending == null && !ended) {
      pending = tasks.lookUp(this::fetch);
    }
  }

  /** The next batch, or null. Call {@link #start} to have the one after it fetched meanwhile. */
  @Nullable List<Entry> next() throws StoreException {
    if (ended) {
      return null;
    }
    Batch batch = pending == null ? fetch() : Threads.await(pending);
    pending = null;
    ended = batch.last();
    return batch.entries();
  }

  /** Everything that is left. Closes the pager. */
  SortedEntries sortAll() throws StoreException {
    try {
      return SortedEntries.of(
          List.of(),
          () -> {
            List<Entry> batch = next();
            start();
            return batch;
          });
    } finally {
      close();
    }
  }

  private Batch fetch() throws StoreException {
    List<Entry> entries = new ArrayList<>();
    while (entries.size() < batchEntries) {
      List<Entry> page = tasks.nextPage(uri, listing);
      if (page == null) {
        listing.close();
        return new Batch(entries, true);
      }
      entries.addAll(page);
    }
    return new Batch(entries, false);
  }

  @Override
  public void close() {
    ended = true;
    if (pending != null) {
      pending.cancel(false);
    }
    listing.close();
  }
}
