package dev.barge.core.backup;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Ledger;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.BoundedCache;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the target's files that are about to be replaced or deleted, under their names in another
 * directory.
 */
public final class Backups {
  /** Tells any later mirror, whatever its state directory, to spare the directory that has it. */
  public static final String MARKER = ".barge-backups";

  /** A backup has left the directories that shielded it. */
  private static final Access PRIVATE = new Access(0700, null);

  /** For a file that is still to be replaced: the version that was backed up, and where. */
  private static final Fact<String> BACKED_UP = Fact.text("BACKED_UP");

  private final Destination destination;
  private final TaskGroup tasks;
  private final Store store;
  private final String directory;
  private final Ledger ledger;
  private final FreeNames freeNames;
  private boolean needsMarker;
  private final BoundedCache<String, String> places = new BoundedCache<>();

  /** Paths being written. The backups of "a" and "a.~2~" can want the same one at once. */
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();

  public Backups(Destination target, String directory, boolean insideTarget, Ledger ledger) {
    this.ledger = ledger;
    this.needsMarker = insideTarget;
    this.destination = target.uncounted();
    this.tasks = target.tasks();
    this.store = target.store();
    this.directory = directory;
    this.freeNames = new FreeNames(tasks, store);
  }

  public boolean holds(String path) {
    return path.startsWith(directory);
  }

  /** Whether a run that did not get to replace this version has left a backup of it. */
  private boolean hasBackupOf(Entry file) throws StoreException {
    String recorded = ledger.index().get(BACKED_UP, file.path());
    String start = file.version() + "\n" + directory;
    if (file.version().isEmpty() || recorded == null || !recorded.startsWith(start)) {
      return false;
    }
    Entry backup = tasks.statFile(store, directory + recorded.substring(start.length()));
    return backup != null && backup.size() == file.size();
  }

  public void replaced(String path) {
    ledger.index().forget(BACKED_UP, path);
  }

  /** Copies, so that the file stays in place until its replacement is whole. */
  public Promise<Boolean> copy(Item file) throws StoreException {
    Entry entry = file.entry();
    if (hasBackupOf(entry)) {
      return Promise.of(true);
    }
    String path = claimPath(file);
    return copyTo(path, file)
        .recover(
            file.uri(),
            reason -> {
              claimed.remove(path);
              throw reason.adding("It could not be backed up, so it stays as it is.");
            })
        .map(
            receipt -> {
              claimed.remove(path);
              ledger.index().put(BACKED_UP, entry.path(), entry.version() + "\n" + path);
              return true;
            });
  }

  private Promise<Receipt> copyTo(String path, Item file) {
    return FileWrite.copy(destination, file, path, AttributePolicy.PLAIN, null);
  }

  /**
   * Backs up a file that is to be deleted. Returns whether that has already taken it away. Not for
   * a worker.
   */
  public boolean take(Item file) throws StoreException {
    String path = claimPath(file);
    try {
      if (tasks.rename(store, file.entry().path(), path)) {
        return true;
      }
      copyTo(path, file).await();
      tasks.perform(store.uri(path), attempt -> DiskAccess.makeDurable(store, path));
      return false;
    } finally {
      claimed.remove(path);
    }
  }

  /** No backup replaces another: the second gets ".~2~", and so on. */
  private String claimPath(Item file) throws StoreException {
    String parent = placeOf(Names.parent(file.name()), file);
    for (int number = 1; ; number++) {
      String path = numbered(parent + Names.last(file.name()), number, file);
      if (claimed.add(path)) {
        if (freeNames.has(path)) {
          return path;
        }
        claimed.remove(path);
      }
    }
  }

  /** Where a directory's backups go. It is numbered too, if an earlier file has its name. */
  private String placeOf(String name, Item file) throws StoreException {
    return places.get(name, () -> makePlace(name, file));
  }

  private String makePlace(String name, Item file) throws StoreException {
    String place =
        name.isEmpty()
            ? directory
            : notAFile(
                placeOf(Names.parent(name), file) + Names.withoutSlash(Names.last(name)), file);
    if (store.traits().realDirectories()) {
      tasks.createDirectory(store, place, PRIVATE);
    }
    if (name.isEmpty()) {
      mark();
    }

    return place;
  }

  private synchronized void mark() throws StoreException {
    if (needsMarker) {
      NewFile marker =
          new NewFile(directory + MARKER, 0, Attributes.of(null), destination.owner(), true);
      tasks.perform(store.uri(marker.path()), attempt -> store.write(marker, Payload.EMPTY));
      needsMarker = false;
    }
  }

  private String notAFile(String wanted, Item file) throws StoreException {
    for (int number = 1; ; number++) {
      String path = numbered(wanted, number, file);
      Entry there = tasks.stat(store, path);
      if (there == null || there.isDirectory()) {
        return path + "/";
      }
    }
  }

  private String numbered(String wanted, int number, Item file) throws StoreException {
    String path = number == 1 ? wanted : wanted + ".~" + number + "~";
    String problem = store.nameProblem(directory, path.substring(directory.length()));
    if (problem != null) {
      throw StoreException.invalid(
          file.uri(), "cannot be backed up under its name: " + problem + ".");
    }
    return path;
  }
}
