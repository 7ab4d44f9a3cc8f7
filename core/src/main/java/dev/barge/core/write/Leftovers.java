package dev.barge.core.write;

import dev.barge.core.list.Lister;
import dev.barge.core.list.SortedEntries;
import dev.barge.core.state.Journal;
import dev.barge.core.state.UploadTable;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/** Removes the uploads and work files that this ledger's jobs left, and no others. */
public final class Leftovers {
  private static final int DIRECTORIES_AT_ONCE = 16;

  private final Destination target;
  private final Lister lister;
  private final Set<String> kept = new HashSet<>();
  private long removed;

  /** No transfer may be running. */
  public Leftovers(Destination target, Lister lister) {
    this.target = target;
    this.lister = lister;
  }

  public long removed() {
    return removed;
  }

  /** Removes the recorded uploads whose paths pass the test. */
  public void removeUploads(Predicate<String> isStale) throws StoreException {
    for (UploadTable.Unfinished upload : target.uploads().all()) {
      if (isStale.test(upload.path())) {
        target.discard(upload);
        removed++;
      }
    }
  }

  /** Removes the work files that belong to no recorded upload. */
  public void removeWorkFiles(List<Journal.Area> areas) throws StoreException {
    for (UploadTable.Unfinished upload : target.uploads().all()) {
      kept.add(upload.token());
      target.partsOf(upload).values().forEach(part -> kept.add(part.token()));
    }
    for (Journal.Area area : areas) {
      // A damaged ledger may name a place that cannot be.
      String name = Names.withoutSlash(area.directory());
      if (name.isEmpty() || target.store().nameProblem("", name) == null) {
        sweep(List.of(area.directory()), area.recursive());
      }
    }
  }

  private void sweep(List<String> directories, boolean recursive) throws StoreException {
    List<Future<Optional<SortedEntries>>> listing = new ArrayList<>();
    for (String directory : directories) {
      listing.add(target.tasks().lookUp(() -> children(directory)));
    }
    // All are awaited first, or those of every level would hold threads that their own pages need.
    List<SortedEntries> listed = new ArrayList<>();
    try {
      for (Future<Optional<SortedEntries>> children : listing) {
        Threads.await(children).ifPresent(listed::add);
      }
      for (SortedEntries entries : listed) {
        sweep(entries, recursive);
      }
    } finally {
      listed.forEach(SortedEntries::close);
    }
  }

  private void sweep(SortedEntries entries, boolean recursive) throws StoreException {
    List<String> below = new ArrayList<>();
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      String path = entry.path();
      if (entry.isFile() && Names.isWorkFileOf(target.owner(), path) && !kept.contains(path)) {
        target.tasks().delete(target.store(), path);
        removed++;
      } else if (entry.isDirectory() && recursive) {
        below.add(path);
      }
      if (below.size() == DIRECTORIES_AT_ONCE) {
        sweep(below, true);
        below.clear();
      }
    }
    sweep(below, true);
  }

  /** Nothing was written where there is no directory, or none that we may enter. */
  private Optional<SortedEntries> children(String directory) throws StoreException {
    return Optional.ofNullable(OrNull.ifRefused(() -> lister.children(target.store(), directory)));
  }
}
