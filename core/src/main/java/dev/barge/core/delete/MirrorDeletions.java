package dev.barge.core.delete;

import dev.barge.core.backup.Backups;
import dev.barge.core.execute.BlockedSteps;
import dev.barge.core.execute.Directory;
import dev.barge.core.list.Item;
import dev.barge.core.list.SortedItems;
import dev.barge.core.list.Tree;
import dev.barge.core.lock.Locks;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.text.FileTally;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deletes what only the target has, once both sides are fully listed and all copying is over. */
public final class MirrorDeletions implements Deletions {
  /** Directories whose markers wait are held in memory. */
  private static final int MAX_WAITING = 100_000;

  private final Placement placement;

  /** The source directories whose contents go straight in the target. */
  private final List<Tree> sources;

  private final Deleter deleter;

  /** Null for a staged tree, in which all is the job's own. */
  private final @Nullable MirrorGuard guard;

  private final @Nullable RenameCheck renameCheck;
  private final ListingLagCheck listingLag;
  private final Consumer<String> heldBack;
  private final Consumer<String> notices;

  /** Directories of backups that no job with this state directory has made. */
  private final List<String> backups = new ArrayList<>();

  private final SortedItems files = new SortedItems();

  /** The files, less those that are spared. */
  private final SortedItems stale = new SortedItems();

  private final EmptyDirectories directories;
  private final List<BlockedSteps> obstacles = new ArrayList<>();

  /** The paths of the obstacles that no spared file is known to keep in place. */
  private final Set<String> clearable = new HashSet<>();

  private final List<Directory> waiting = new ArrayList<>();
  private MergedInputs merged = MergedInputs.NONE;
  private @Nullable String lastFile;
  private long fileCount;
  private long heldCount;
  private final FileTally moved = new FileTally();
  private @Nullable StoreException veto;

  public MirrorDeletions(
      Placement placement,
      Deleter deleter,
      @Nullable MirrorGuard guard,
      @Nullable RenameCheck renameCheck,
      ListingLagCheck listingLag,
      Consumer<String> heldBack,
      Consumer<String> notices) {
    this.heldBack = heldBack;
    this.placement = placement;
    this.sources = placement.sources().stream().filter(tree -> tree.name().isEmpty()).toList();
    this.deleter = deleter;
    this.guard = guard;
    this.renameCheck = renameCheck;
    this.listingLag = listingLag;
    this.notices = notices;
    this.directories = new EmptyDirectories(deleter);
  }

  @Override
  public void listed(Item item) throws StoreException {
    if (renameCheck != null) {
      renameCheck.saw(item);
    }
  }

  @Override
  public void delete(Item item) throws StoreException {
    Entry entry = item.entry();
    if (sources.size() > 1 && isLeftOutOfSome(item.name())) {
      return;
    }
    if (Names.last(item.name()).equals(Backups.MARKER) && !Names.parent(item.name()).isEmpty()) {
      backups.add(Names.parent(item.name()));
      notices.accept(Names.parent(item.uri()) + " holds backups, so nothing in it is deleted.");
    }
    if (item.isLeaf()) {
      // Keys of one length keep the listing's order, which suits a recheck by listing.
      String place = HexFormat.of().toHexDigits(fileCount++);
      files.add(
          DiskAccess.isHardLinked(item.store(), entry) ? "link " + entry.version() : place, item);
      lastFile = isBackup(item) || (guard != null && guard.wasMoved(item)) ? lastFile : item.name();
    } else if (entry.isDirectory()
        && !entry.version().isEmpty()
        && sources.stream().anyMatch(source -> entry.version().equals(source.root().version()))) {
      veto = StoreException.invalid(item.uri(), "is the source itself, mounted inside the target.");
    } else {
      directories.add(item);
    }
  }

  /** Rules on URIs can leave a name out of one source alone, which may well have it. */
  private boolean isLeftOutOfSome(String name) {
    long selecting = sources.stream().filter(source -> source.selection().selects(name)).count();
    return selecting > 0 && selecting < sources.size();
  }

  @Override
  public void include(MergedInputs inputs) {
    merged = inputs;
  }

  @Override
  public void unlisted(Item directory) {
    veto = directory.failure();
  }

  @Override
  public void beforeSuccessMarker(Directory directory) {
    if ((lastFile == null || !lastFile.startsWith(directory.name()))
        && !merged.areIn(directory.name())) {
      return;
    }
    directory.awaitDeletions();
    if (waiting.size() < MAX_WAITING) {
      waiting.add(directory);
    } else {
      directory.deletionsEnded(/* allGone= */ false);
    }
  }

  @Override
  public void clearWayFor(BlockedSteps obstacle) {
    clearable.add(obstacle.path());
    obstacles.add(obstacle);
  }

  @Override
  public void finish(FailedDirectories failed) throws StoreException {
    StoreException refusal = veto != null ? veto : refusal();
    if (refusal == null) {
      deleteStale(failed.soFar());
    } else {
      merged.remove(deleter);
    }
    if (!moved.isEmpty()) {
      notices.accept(
          "Not deleted, since mv moved them there and they may be the only copies: "
              + moved
              + ". To be rid of them, move them elsewhere or delete them yourself.");
    }
    FailedDirectories left = failed.soFar();
    for (Directory directory : waiting) {
      String name = directory.name();
      directory.deletionsEnded(refusal == null && !left.protect(name) && !left.areInOrBelow(name));
    }
    for (BlockedSteps obstacle : obstacles) {
      obstacle.release(refusal == null && isCleared(obstacle));
    }
    if (refusal != null) {
      throw refusal.adding("Nothing was deleted.");
    }
    if (renameCheck != null) {
      renameCheck.end(notices);
    }
  }

  /** Why nothing may be deleted, or null. */
  private @Nullable StoreException refusal() throws StoreException {
    MirrorGuard.Loss loss = new MirrorGuard.Loss(merged);
    for (SortedItems.Keyed next = files.next(); next != null; next = files.next()) {
      if (!spares(next.item())) {
        stale.add(next.key(), next.item());
        if (guard != null) {
          guard.count(next.item(), loss);
        }
      }
    }
    try {
      StoreException refusal = guard == null ? null : guard.judge(loss);
      if (refusal == null
          && renameCheck != null
          && (!loss.isEmpty()
              || (renameCheck.showsRenames() && deleter.progress.summary().copied() > 0))) {
        renameCheck.take();
      }
      return refusal;
    } catch (StoreException e) {
      return e;
    }
  }

  private boolean spares(Item file) throws StoreException {
    if (!isBackup(file)) {
      if (guard == null || !guard.wasMoved(file)) {
        return false;
      }
      moved.add(file.uri());
    }
    for (String path = file.entry().path(); !path.isEmpty(); path = Names.parent(path)) {
      clearable.remove(path);
    }
    return true;
  }

  private void deleteBatch(List<Item> batch, FailedDirectories failed) throws StoreException {
    RenameCheck check = renameCheck;
    if (check != null && check.foundAny()) {
      StoreConsumer<Item> requireStale = file -> check.requireStale(file, merged.includes(file));
      batch.retainAll(new HashSet<>(deleter.forEach(batch, requireStale)));
    }
    listingLag.spare(batch, deleter);
    Locks.Clearance clearance = deleter.locks.clear(Deleter.paths(batch), Map.of());
    List<Item> going = new ArrayList<>();
    for (Item file : batch) {
      if (failed.protect(file.name())) {
        heldBack.accept(file.name());
        heldCount++;
      } else if (!spares(file)) {
        // Asked again, since a move may have ended meanwhile.
        if (merged.includes(file)) {
          merged.take(file);
        } else {
          going.add(file);
        }
      }
    }
    deleter.delete(going, clearance);
    batch.clear();
  }

  private void deleteStale(FailedDirectories failed) throws StoreException {
    List<Item> batch = new ArrayList<>();
    String lastKey = "";
    for (SortedItems.Keyed next = stale.next(); next != null; next = stale.next()) {
      // The hard links of one file have one key, and must go in one batch.
      if (batch.size() >= Deleter.BATCH_FILES && !next.key().equals(lastKey)) {
        deleteBatch(batch, failed);
      }
      lastKey = next.key();
      batch.add(next.item());
    }
    deleteBatch(batch, failed);
    merged.remove(deleter);

    directories.remove(
        directory -> {
          boolean protect = failed.protect(directory.name());
          if (protect) {
            heldBack.accept(directory.name());
          }
          return !isBackup(directory) && !protect && !sourceHas(directory);
        });
    if (heldCount > 0) {
      notices.accept(
          "Not deleted, since a copy failed in their directory or one above it: %s."
              .formatted(FileTally.files(heldCount)));
    }
  }

  private boolean isBackup(Item item) {
    return backups.stream().anyMatch(item.name()::startsWith);
  }

  /**
   * A bucket's listing shows no directory whose files are all filtered out, and markers sort
   * elsewhere.
   */
  private boolean sourceHas(Item directory) throws StoreException {
    TaskGroup tasks = deleter.tasks;
    for (Tree source : sources) {
      Store store = source.store();
      String path = source.root().path() + EmptyDirectories.nameOf(directory);
      if (store.traits().realDirectories()) {
        Entry found = directory.isFolderMarker() ? tasks.statIfPossible(store, path) : null;
        if (found != null && found.isDirectory()) {
          return true;
        }
      } else if (tasks.stat(store, path) != null
          || tasks.statFile(store, Names.withoutSlash(path) + Entry.FOLDER_MARKER_SUFFIX) != null) {
        return true;
      }
    }
    return false;
  }

  private boolean isCleared(BlockedSteps obstacle) throws StoreException {
    if (deleter.dryRun()) {
      return clearable.contains(obstacle.path());
    }
    Entry now = deleter.tasks.stat(placement.target(), obstacle.path());
    return now == null || now.isDirectory() != obstacle.path().endsWith("/");
  }

  @Override
  public void close() {
    files.close();
    stale.close();
    if (renameCheck != null) {
      renameCheck.close();
    }
    directories.close();
  }
}
