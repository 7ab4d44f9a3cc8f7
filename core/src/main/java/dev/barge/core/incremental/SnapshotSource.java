package dev.barge.core.incremental;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.state.Ledger;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.Snapshots;
import dev.barge.store.Snapshotting;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job's one source directory, with the snapshots that cover it. */
public final class SnapshotSource {
  /**
   * A NameNode goes through the whole tree for a size, a report or a removal, and says nothing
   * meanwhile.
   */
  public static final long WALK_AS_BYTES = 6L << 30;

  private final TaskGroup tasks;
  private final Stores stores;
  private final Location location;
  private final SnapshotOptions options;
  private final String directory;
  private final Snapshots snapshots;
  private final String uri;

  public SnapshotSource(JobSpec job, TaskGroup tasks, Stores stores) throws StoreException {
    this.tasks = tasks;
    this.stores = stores;
    this.location = job.sources().get(0);
    this.options = Objects.requireNonNull(job.snapshot());
    Store live = stores.open(location);
    String path = Names.asDirectory(live.resolve(location.path()));
    this.directory = path;
    // A snapshot that exists may hold a directory that is gone.
    if (options.to() == null && job.kind() != JobSpec.Kind.VERIFY) {
      requireDirectory(location);
    }
    this.snapshots =
        tasks
            .retrier()
            .callBriefly(live.uri(path), attempt -> Snapshotting.snapshotsOf(live, path));
    this.uri = live.uri(snapshots.root());
  }

  private void requireDirectory(Location seen) throws StoreException {
    Stores.Source found = stores.find(seen);
    if (found.glob() != null || !found.root().isDirectory()) {
      throw StoreException.invalid(
          options.option(),
          "takes one directory, not a file or a glob. Choose files with --include.");
    }
  }

  /** The source as a verification is to see it. */
  public Location toVerify(@Nullable Ledger ledger, Consumer<String> notices)
      throws StoreException {
    Map<String, Long> existing = list();
    String name = options.to();
    if (name == null) {
      Baseline copied = Objects.requireNonNull(ledger).journal().get(Baseline.FACT);
      if (copied == null || !Objects.equals(existing.get(copied.name()), copied.stamp())) {
        throw StoreException.invalid(
            "--snapshot",
            (copied == null
                    ? "the last run on this source and target, if there was one, read no snapshot."
                    : "the snapshot " + copied.name() + ", which was copied last, is gone.")
                + " Name one with --to-snapshot, or check --state-dir.");
      }
      name = copied.name();
    }
    notices.accept("Reading the snapshot " + describe(name) + ".");
    return open(name, existing);
  }

  /** The location by which the directory is read from a snapshot, which must hold it. */
  Location open(String name, Map<String, Long> existing) throws StoreException {
    if (!existing.containsKey(name)) {
      throw StoreException.invalid(
          options.option(),
          "%s has no snapshot named %s. List them with: barge ls %s.snapshot"
              .formatted(uri, name, uri));
    }
    Location view = snapshots.view(location, name);
    try {
      requireDirectory(view);
    } catch (StoreException e) {
      throw e.kind() == StoreException.Kind.NOT_FOUND
          ? e.adding("It was looked for in the snapshot " + name + ".")
          : e;
    }
    return view;
  }

  String describe(String name) {
    return name + " of " + uri;
  }

  Map<String, Long> list() throws StoreException {
    return tasks.call(uri, attempt -> snapshots.list());
  }

  void create(String name) throws StoreException {
    tasks.perform(uri, attempt -> snapshots.create(name));
  }

  /** Works even after the job is cancelled. */
  void delete(String name) throws StoreException {
    Retrier.Action removal =
        attempt -> {
          attempt.expectServerWork(WALK_AS_BYTES);
          snapshots.delete(name);
        };
    tasks.retrier().cleanUp(uri, removal);
  }

  /** {@link Baseline#UNKNOWN} if the server cannot tell, or will not tell this user. */
  long bytes(String name) throws StoreException {
    OptionalLong bytes = OrNull.ifRefused(() -> walking(attempt -> snapshots.bytes(name)));
    return bytes == null ? Baseline.UNKNOWN : bytes.orElse(Baseline.UNKNOWN);
  }

  /** The file that a snapshot has under a name below the directory, or null. */
  @Nullable Entry fileIn(String snapshot, String name) throws StoreException {
    return tasks.statFileIfPossible(
        stores.open(snapshots.view(location, snapshot)), directory + name);
  }

  void forEachChange(String from, String to, Consumer<Snapshots.Change> reader)
      throws StoreException {
    Snapshots.Changes changes = snapshots.changes(from, to);
    while (true) {
      Optional<List<Snapshots.Change>> page =
          walking(attempt -> Optional.ofNullable(changes.nextPage()));
      if (page.isEmpty()) {
        return;
      }
      page.get().forEach(reader);
    }
  }

  private <T> T walking(Retrier.Operation<T> operation) throws StoreException {
    Retrier.Operation<T> patient =
        attempt -> {
          attempt.expectServerWork(WALK_AS_BYTES);
          return operation.run(attempt);
        };
    return tasks.call(uri, patient);
  }
}
