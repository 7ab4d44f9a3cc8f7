package dev.barge.core.atomic;

import dev.barge.core.list.Lister;
import dev.barge.core.list.SortedEntries;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;

/** Removes a directory of Barge's own with all that is in it. Follows no link. */
record TreeRemoval(TaskGroup tasks, Lister lister, Store store) {
  private static final int OWNER = 0700;
  private static final int DELETES_AT_ONCE = 32;

  /** Returns how many files there were. */
  long remove(Entry directory) throws StoreException {
    String uri = store.uri(directory.path());
    Access access = directory.access();
    // It may have been given the mode of a source that is read-only.
    if (access != null && (access.mode() & OWNER) != OWNER) {
      Attributes open = Attributes.only(Preserved.NONE.withMode(OWNER));
      tasks.setAttributes(store, directory, open);
    }
    long files = 0;
    Deque<Future<?>> deleting = new ArrayDeque<>();
    try (SortedEntries entries = lister.children(store, directory.path())) {
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        String path = entry.path();
        if (entry.isDirectory()) {
          files += remove(entry);
        } else {
          files++;
          deleting.addLast(tasks.lookUp(() -> delete(path)));
        }
        if (deleting.size() == DELETES_AT_ONCE) {
          Threads.await(deleting.removeFirst());
        }
      }
    }
    for (Future<?> last : deleting) {
      Threads.await(last);
    }
    tasks.call(uri, attempt -> store.removeIfEmpty(directory.path()));
    return files;
  }

  private boolean delete(String path) throws StoreException {
    tasks.delete(store, path);
    return true;
  }
}
