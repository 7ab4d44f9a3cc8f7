package dev.barge.core.browse;

import dev.barge.core.incremental.SnapshotSource;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.pass.RawCopies;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.write.SmallFiles;
import dev.barge.store.Entry;
import dev.barge.store.HeapBudget;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Settings;
import dev.barge.store.Snapshots;
import dev.barge.store.Snapshotting;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks things up in any store, and gets and puts single files, outside any job. */
public final class Browser implements AutoCloseable {
  private final TaskGroup tasks;
  private final Stores stores;

  public Browser(Settings settings, Tuning tuning) {
    tasks = new TaskGroup(tuning);
    stores = new Stores(settings, tasks);
  }

  public Stores.Lookup lookUp(Location location) throws StoreException {
    return stores.lookUp(location);
  }

  /** Fails if one is neither there nor a glob. */
  public List<Stores.Source> find(List<Location> locations) throws StoreException {
    return stores.findAll(locations);
  }

  /** The outermost matches of a glob, of which there must be one, or what is in a directory. */
  public List<Entry> list(Stores.Source source) throws StoreException {
    List<Entry> entries = new ArrayList<>();
    Listings.list(
        new Lister(tasks),
        source,
        /* recursive= */ false,
        (name, entry) -> entries.add(entry.at(source.root().path() + name)));
    return entries;
  }

  /** False also if the directory has no snapshot of that name. */
  public boolean isUnchangedSince(Stores.Lookup directory, String snapshot) throws StoreException {
    String path = Names.asDirectory(directory.path());
    Retrier.Operation<Boolean> isUnchanged =
        attempt -> {
          attempt.expectServerWork(SnapshotSource.WALK_AS_BYTES);
          Snapshots snapshots = Snapshotting.snapshotsOf(directory.store(), path);
          if (!snapshots.list().containsKey(snapshot)) {
            return false;
          }
          Snapshots.Changes changes = snapshots.changes(snapshot, Snapshots.NOW);
          List<Snapshots.Change> page = changes.nextPage();
          while (page != null && page.isEmpty()) {
            page = changes.nextPage();
          }
          return page == null;
        };
    return tasks.call(directory.store().uri(path), isUnchanged);
  }

  /** All that is below a directory that exists. */
  public Cursor walk(Stores.Lookup directory) {
    Entry root = Objects.requireNonNull(directory.entry());
    return walk(new Tree(directory.store(), root, "", Selection.ALL));
  }

  public Cursor walk(Tree tree) {
    return new Lister(tasks).open(List.of(tree));
  }

  /** A directory as it is in a snapshot. Null if that has no such directory, or is not there. */
  public Stores.@Nullable Lookup inSnapshot(Location directory, String snapshot)
      throws StoreException {
    Stores.Lookup live = lookUp(directory);
    String path = Names.asDirectory(live.path());
    Retrier.Search<Location> findView =
        attempt -> {
          Snapshots snapshots = Snapshotting.snapshotsOf(live.store(), path);
          return snapshots.list().containsKey(snapshot)
              ? snapshots.view(directory, snapshot)
              : null;
        };
    Location view = tasks.retrier().callNullable(live.store().uri(path), findView);
    Stores.Lookup place = view == null ? null : lookUp(view);
    return place == null || place.entry() == null ? null : place;
  }

  public <T> T read(Location file, InputFiles.Reading<T> reader) throws StoreException {
    Stores.Lookup place = lookUp(file);
    Entry entry = place.entry();
    if (entry != null && !HeapBudget.couldHold(entry.size())) {
      throw StoreException.invalid(file.toString(), HeapBudget.EXCEEDED);
    }
    try (TempFile copy = SmallFiles.download(stores, place, "cannot keep a copy of a file here");
        InputStream content = Files.newInputStream(copy.path())) {
      return reader.read(content);
    } catch (IOException e) {
      throw StoreException.unreadable(file.toString(), e);
    }
  }

  /** Publishes a local file, for as many readers as the target gives any new file. */
  public void write(Path content, Location file) throws StoreException {
    Stores.Lookup place = lookUp(file);
    RawCopies.refusePlaintext(place);
    SmallFiles.upload(stores, content, place, 0666);
  }

  @Override
  public void close() {
    stores.close();
    tasks.close();
  }
}
