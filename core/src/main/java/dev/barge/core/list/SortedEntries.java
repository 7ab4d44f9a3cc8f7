package dev.barge.core.list;

import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorts any number of entries by path, in runs on disk once they outgrow memory. */
public final class SortedEntries implements AutoCloseable {
  private static final int RUN_ENTRIES = 100_000;

  private final int runEntries;
  private final List<Entry> held = new ArrayList<>();
  private final PriorityQueue<SpilledRun> runs =
      new PriorityQueue<>((a, b) -> compare(a.head(), b.head()));
  private final Spool file = new Spool(List.of(), SpilledRun.FAILURE);

  /** What all paths start with, so that comparing can skip it. */
  private @Nullable String shared;

  private boolean reading;
  private int position;

  public SortedEntries() {
    this(RUN_ENTRIES);
  }

  SortedEntries(int runEntries) {
    this.runEntries = runEntries;
  }

  /** These entries, and every page that is left of a listing. */
  static SortedEntries of(List<Entry> taken, OrNull.Call<List<Entry>> rest) throws StoreException {
    SortedEntries sorted = new SortedEntries();
    try {
      for (List<Entry> page = taken; page != null; page = rest.run()) {
        sorted.addAll(page);
      }
      return sorted;
    } catch (StoreException e) {
      sorted.close();
      throw e;
    }
  }

  public void addAll(List<Entry> entries) throws StoreException {
    for (Entry entry : entries) {
      if (shared == null || !entry.path().startsWith(shared)) {
        shared = Names.commonPrefix(shared == null ? entry.path() : shared, entry.path());
      }
    }
    held.addAll(entries);
    if (held.size() >= runEntries) {
      spill();
    }
  }

  private int compare(Entry left, Entry right) {
    return Names.compare(left.path(), right.path(), Objects.requireNonNull(shared).length());
  }

  private void spill() throws StoreException {
    held.sort(this::compare);

    runs.add(SpilledRun.appendTo(file, held));
    held.clear();
  }

  /** The next entry, or null. Nothing may be added after the first call. */
  public @Nullable Entry next() throws StoreException {
    if (!reading) {
      reading = true;
      if (!runs.isEmpty() && !held.isEmpty()) {
        spill();
      }
      held.sort(this::compare);
    }
    if (position < held.size()) {
      return held.get(position++);
    }
    SpilledRun run = runs.poll();
    if (run == null) {
      close();
      return null;
    }
    Entry entry = run.head();
    if (run.advance()) {
      runs.add(run);
    }
    return entry;
  }

  @Override
  public void close() {
    runs.clear();
    file.close();
  }
}
