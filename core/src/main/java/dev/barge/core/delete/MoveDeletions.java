package dev.barge.core.delete;

import dev.barge.core.list.Item;
import dev.barge.core.list.SortedItems;
import dev.barge.core.lock.Locks;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.state.MovedFiles;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Deletes sources whose copies are verified, durable and still there, and then the directories that
 * this empties.
 */
public final class MoveDeletions implements Deletions {
  /** A batch of large files would take hours to fill. */
  private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Store target;
  private final Deleter deleter;
  private final MovedFiles record;
  private final EmptyDirectories directories;

  /** Each source that has other hard links, and then its copy, in the order of their versions. */
  private final SortedItems linked = new SortedItems();

  private List<Moved> waiting = new ArrayList<>();
  private long waitingSinceNanos;
  private long linkedCount;
  private volatile @Nullable StoreException spoolFailure;

  private record Moved(Item source, Entry copy) {}

  public MoveDeletions(Store target, Deleter deleter, MovedFiles record) {
    this.record = record;
    this.target = target;
    this.deleter = deleter;
    this.directories = new EmptyDirectories(deleter);
  }

  @Override
  public void sourceDirectory(Item item) throws StoreException {
    directories.add(item);
  }

  @Override
  public void verified(Item source, Entry copy) {
    if (DiskAccess.isHardLinked(source.store(), source.entry())) {
      postpone(source, copy);
      return;
    }
    List<Moved> batch;
    synchronized (this) {
      waitingSinceNanos = waiting.isEmpty() ? System.nanoTime() : waitingSinceNanos;
      waiting.add(new Moved(source, copy));
      if (waiting.size() < Deleter.BATCH_FILES
          && System.nanoTime() - waitingSinceNanos < MAX_WAIT_NANOS) {
        return;
      }
      batch = takeWaiting();
    }
    try {
      delete(batch);
    } catch (StoreException cancelled) {
      // The sources stay, and the next run finds their copies equal.
    }
  }

  /** Deleting one link changes the others, which may not even be copied yet. */
  private synchronized void postpone(Item source, Entry copy) {
    String key = source.entry().version() + " " + HexFormat.of().toHexDigits(linkedCount++);
    try {
      linked.add(key + "0", source);
      linked.add(key + "1", new Item(source.name(), copy, target));
    } catch (StoreException e) {
      spoolFailure = e;
    }
  }

  private void deleteLinked() throws StoreException {
    if (spoolFailure != null) {
      throw spoolFailure.adding("No source that has hard links was deleted.");
    }
    List<Moved> batch = new ArrayList<>();
    String lastVersion = "";
    for (SortedItems.Keyed next = linked.next(); next != null; next = linked.next()) {
      Item source = next.item();
      if (batch.size() >= Deleter.BATCH_FILES && !source.entry().version().equals(lastVersion)) {
        delete(batch);
        batch.clear();
      }
      lastVersion = source.entry().version();
      batch.add(new Moved(source, Objects.requireNonNull(linked.next()).item().entry()));
    }
    delete(batch);
  }

  private synchronized List<Moved> takeWaiting() {
    List<Moved> batch = waiting;
    waiting = new ArrayList<>();
    return batch;
  }

  @Override
  public void finish(FailedDirectories failed) throws StoreException {
    delete(takeWaiting());
    deleteLinked();
  }

  @Override
  public void removeSourceDirectories(FailedDirectories failed) throws StoreException {
    directories.remove(directory -> !failed.protect(directory.name()));
  }

  /** Throws only if the job is cancelled. */
  private void delete(List<Moved> batch) throws StoreException {
    List<Item> sources = batch.stream().map(Moved::source).toList();
    if (deleter.dryRun()) {
      deleter.progress.requested(0, Recheck.requestsFor(target, batch.size()));
      delete(sources, Locks.Clearance.UNLOCKED);
      return;
    }
    Map<String, Entry> copies = new HashMap<>();
    batch.forEach(moved -> copies.put(moved.source().name(), moved.copy()));
    List<String> copyPaths = copies.values().stream().map(Entry::path).toList();
    Map<Store, List<String>> sourcePaths = new HashMap<>();
    byStore(sources).forEach((store, files) -> sourcePaths.put(store, Deleter.paths(files)));
    // First, since a job that has ended by now may have deleted the copies.
    Locks.Clearance clearance = deleter.locks.clear(copyPaths, sourcePaths);
    List<Item> sound =
        withSoundCopies(sources, copies, new Recheck(deleter.tasks, target, copyPaths));
    Map<String, String> relied = new HashMap<>();
    for (Item source : sound) {
      relied.put(source.name(), Objects.requireNonNull(copies.get(source.name())).path());
    }
    Set<String> added = record.add(relied);
    delete(sound, clearance);
    for (Map.Entry<Item, Entry> staying : deleter.takeStaying(sources).entrySet()) {
      Item source = staying.getKey();
      if (added.contains(source.name())) {
        String path = Objects.requireNonNull(relied.get(source.name()));
        record.takeBack(source.name(), path, source.entry(), staying.getValue());
      }
    }
  }

  private void delete(List<Item> sources, Locks.Clearance clearance) throws StoreException {
    for (List<Item> files : byStore(sources).values()) {
      deleter.delete(files, clearance);
    }
  }

  private static Map<Store, List<Item>> byStore(List<Item> sources) {
    return sources.stream().collect(Collectors.groupingBy(Item::store));
  }

  private List<Item> withSoundCopies(List<Item> sources, Map<String, Entry> copies, Recheck recheck)
      throws StoreException {
    // The members of a merged file have one copy, which is looked at once.
    Map<String, FutureTask<Optional<Entry>>> looks = new HashMap<>();
    for (Entry copy : copies.values()) {
      looks.computeIfAbsent(
          copy.path(),
          path -> new FutureTask<>(() -> Optional.ofNullable(durable(recheck.now(copy)))));
    }
    return deleter.forEach(
        sources,
        source -> {
          Entry copy = Objects.requireNonNull(copies.get(source.name()));
          FutureTask<Optional<Entry>> look = Objects.requireNonNull(looks.get(copy.path()));
          look.run();
          requireSound(source, copy, Threads.await(look).orElse(null));
        });
  }

  private @Nullable Entry durable(@Nullable Entry copy) throws StoreException {
    if (copy != null) {
      Retrier retrier = deleter.tasks.retrier();
      retrier.run(target.uri(copy.path()), attempt -> DiskAccess.makeDurable(target, copy.path()));
    }
    return copy;
  }

  private void requireSound(Item source, Entry copy, @Nullable Entry now) throws StoreException {
    if (now == null || !Recheck.isSame(copy, now)) {
      throw StoreException.changed(
          target.uri(copy.path()),
          "is no longer the copy that was verified, so its source is not deleted. Run again.");
    }
    // In one file system, a version names the file itself. In two, ids and kept times can agree.
    if (target.traits().realDirectories()
        && target.identity().equals(source.store().identity())
        && copy.version().equals(source.entry().version())) {
      throw StoreException.invalid(
          target.uri(copy.path()),
          "is the source itself, through a hard link or a mount, so that is not deleted.");
    }
  }

  @Override
  public synchronized void close() {
    linked.close();
    directories.close();
  }
}
