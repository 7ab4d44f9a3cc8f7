package dev.barge.core.state;

import dev.barge.core.escape.EscapedStore;
import dev.barge.core.escape.Escapes;
import dev.barge.core.text.Digest;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What jobs tell each other about one store, whatever their sources: copies that were found to
 * differ, copies whose sources were moved, where manifests and backups are, and whose files were
 * merged or recompressed. Most stores never get any notes.
 */
public final class TargetNotes implements AutoCloseable {
  /** Users' state directories hold these tables. A change needs a new version and a migration. */
  private static final Database.Schema SCHEMA =
      new Database.Schema(
          "file of notes on the target",
          3,
          Database.Use.SHARED_CACHE,
          List.of(
              "differing (path TEXT PRIMARY KEY, version TEXT NOT NULL)",
              "own (path TEXT PRIMARY KEY)",
              "moved (path TEXT PRIMARY KEY)",
              "reshaped (directory TEXT, how TEXT, PRIMARY KEY (directory, how))"),
          Database.Migration.NONE);

  private static final String LAST = Character.toString(Character.MAX_CODE_POINT);

  /** Stands for the version where any listing shows what is wrong. No store gives it. */
  private static final String NAME_MISMATCH = "(amiss)";

  private final @Nullable Path file;
  private final boolean readOnly;

  /** Paths are noted as the store has them, so that jobs agree whether or not they escape names. */
  private final Escapes escapes;

  private final Consumer<String> notices;
  private @Nullable Database database;

  /** The database, if it named any copy that differs when it was opened. */
  private @Nullable Database differing;

  private boolean anyMoved;

  private TargetNotes(
      @Nullable Path file, Escapes escapes, boolean readOnly, Consumer<String> notices) {
    this.escapes = escapes;
    this.file = file;
    this.readOnly = readOnly;
    this.notices = notices;
  }

  public static TargetNotes open(
      @Nullable Path state, Store store, boolean readOnly, Consumer<String> notices)
      throws StoreException {
    Path file =
        state == null
            ? null
            : state
                .resolve(StateDirectory.NOTES)
                .resolve(Digest.of(List.of(store.identity())) + ".db");
    TargetNotes notes = new TargetNotes(file, EscapedStore.escapesOf(store), readOnly, notices);
    if (file != null
        && Files.exists(file)
        && notes.database().exists("differing WHERE version <> ?", NAME_MISMATCH)) {
      notes.differing = notes.database();
    }
    notes.anyMoved = notes.database != null && notes.database.exists("moved");
    return notes;
  }

  private synchronized Database database() throws StoreException {
    if (database == null) {
      database = Database.open(file, SCHEMA, readOnly, notices);
    }
    return database;
  }

  /** Has the next copy replace this version, whatever its ledger and its stored checksums say. */
  public void foundDifferent(Entry copy) throws StoreException {
    database()
        .update(
            "REPLACE INTO differing VALUES (?, ?)", escapes.stored(copy.path()), copy.version());
  }

  /** Has a job that lists only changes look at a path that is missing, surplus or no file. */
  public void foundNameMismatch(String path) throws StoreException {
    database()
        .update(
            "INSERT OR IGNORE INTO differing VALUES (?, ?)", escapes.stored(path), NAME_MISMATCH);
  }

  /** A job has gone over them. */
  public synchronized void forgetNameMismatchesBelow(String directory) {
    String rows = "differing WHERE path > ? AND path < ? AND version = ?";
    Object[] values = {escapes.stored(directory), escapes.stored(directory) + LAST, NAME_MISMATCH};
    // Other jobs share the file, so it is locked only if there is something to do.
    if (database != null && database.exists(rows, values)) {
      database.update("DELETE FROM " + rows, values);
    }
  }

  public boolean differs(Entry copy) {
    return differing != null
        && differing.exists(
            "differing WHERE path = ? AND version = ?",
            escapes.stored(copy.path()),
            copy.version());
  }

  /** Up to so many of the paths whose copies were found to differ, or to be missing or surplus. */
  public synchronized List<String> differingBelow(String directory, int most) {
    return database == null
        ? List.of()
        : database.query(
            "SELECT path FROM differing WHERE path > ? AND path < ? LIMIT ?",
            row -> escapes.original(Sqlite.nonEmpty(row, 1)),
            escapes.stored(directory),
            escapes.stored(directory) + LAST,
            most);
  }

  public void replaced(String path) {
    if (differing != null) {
      differing.update("DELETE FROM differing WHERE path = ?", escapes.stored(path));
    }
  }

  void addMoved(Collection<String> paths) throws StoreException {
    for (String path : paths) {
      database().update("REPLACE INTO moved VALUES (?)", escapes.stored(path));
    }
    database().commit();
  }

  /** By any job so far, even one that began after this one. */
  boolean wasMoved(String path) throws StoreException {
    return file != null
        && (database != null || Files.exists(file))
        && database().exists("moved WHERE path = ?", escapes.stored(path));
  }

  void forgetMoved(String path) throws StoreException {
    // Other jobs share the file, so it is locked only if there is something to do.
    if (wasMoved(path)) {
      database().update("DELETE FROM moved WHERE path = ?", escapes.stored(path));
    }
  }

  /** The file at this path is now the copy of a source that stays. */
  public void hasSource(String path) throws StoreException {
    if (anyMoved) {
      forgetMoved(path);
    }
  }

  /** Notes a manifest, or with a trailing slash a directory of backups. */
  public void addOwn(String path) throws StoreException {
    database().update("REPLACE INTO own VALUES (?)", escapes.stored(path));
    database().commit();
  }

  public synchronized List<String> ownBelow(String directory) {
    return database == null
        ? List.of()
        : database.query(
            "SELECT path FROM own WHERE path > ? AND path < ?",
            row -> escapes.original(Sqlite.nonEmpty(row, 1)),
            escapes.stored(directory),
            escapes.stored(directory) + LAST);
  }

  /**
   * What earlier releases noted of a directory's files: {@code merged}, or a codec. Now the target
   * itself says so.
   */
  public synchronized List<String> reshapedIn(String directory) {
    return database == null
        ? List.of()
        : database.query(
            "SELECT how FROM reshaped WHERE directory = ?", row -> Sqlite.text(row, 1), directory);
  }

  @Override
  public synchronized void close() {
    if (database != null) {
      database.close();
    }
  }
}
