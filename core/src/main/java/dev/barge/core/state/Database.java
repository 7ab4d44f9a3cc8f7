package dev.barge.core.state;

import dev.barge.store.OwnerOnly;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * One file in the state directory, for many threads. Changes are committed within a second. If it
 * cannot be used it tells its owner, and from then on knows nothing and forgets what it is told.
 */
final class Database implements AutoCloseable {
  private static final long COMMIT_MILLIS = 1000;

  /** Run together, changes find SQLite's code and pages still in the processor's cache. */
  private static final int CHANGES_AT_ONCE = 256;

  private static final Set<SQLiteErrorCode> DAMAGE =
      Set.of(
          SQLiteErrorCode.SQLITE_CORRUPT,
          SQLiteErrorCode.SQLITE_NOTADB,
          SQLiteErrorCode.SQLITE_ERROR);

  private final @Nullable Path file;
  private final Schema schema;
  private final boolean readOnly;
  private final Consumer<String> trouble;
  private final List<Change> waiting = new ArrayList<>();
  private @Nullable Sqlite sqlite;
  private @Nullable Thread committer;
  private int waitingRows;
  private boolean inTransaction;
  private boolean setAside;
  private boolean existed;
  private boolean sealed;

  /** How a kind of database is held, and what its loss means. */
  enum Use {
    /** One process has it. If it is damaged, it is set aside and begun anew. */
    CACHE,
    /** The same, for any number of processes. */
    SHARED_CACHE,
    /** One process has it, and it is never replaced. */
    RECORD
  }

  /**
   * What a kind of database holds. Tables that an earlier version lacks are added after the
   * migration.
   */
  record Schema(String kind, int version, Use use, List<String> tables, Migration migration) {}

  /** Brings the tables of an earlier version up to date, within a transaction. */
  interface Migration {
    Migration NONE = sqlite -> {};

    void run(Sqlite sqlite) throws SQLException, StoreException;
  }

  private record Change(String sql, List<Object[]> rows) {}

  private Database(@Nullable Path file, Schema schema, boolean readOnly, Consumer<String> trouble) {
    this.file = file;
    this.schema = schema;
    this.readOnly = readOnly;
    this.trouble = trouble;
    this.sealed = readOnly && schema.use() != Use.RECORD;
  }

  /**
   * With no file, the database knows nothing. Fails if it is in use, or of a newer version.
   *
   * @param trouble is given a notice for the user if a cache is lost, and the cause if a record is
   */
  static Database open(
      @Nullable Path file, Schema schema, boolean readOnly, Consumer<String> trouble)
      throws StoreException {
    Database database = new Database(file, schema, readOnly, trouble);
    database.start();
    return database;
  }

  private synchronized void start() throws StoreException {
    boolean absent = file == null || (readOnly && !Files.exists(file));
    if (file == null || (absent && sealed)) {
      return;
    }
    try {
      connect(absent ? null : file);
    } catch (SQLException e) {
      if (code(e) == SQLiteErrorCode.SQLITE_BUSY && schema.use() != Use.SHARED_CACHE) {
        disconnect();
        throw StoreException.conflict(
            "the job",
            "another run on this source and target is still going, and holds "
                + file
                + ". Wait for it, or stop it; barge jobs lists it.");
      }
      recover(e);
    } catch (StoreException e) {
      disconnect();
      throw e;
    } catch (IOException | LinkageError e) {
      giveUp(e);
    }
    committer = Threads.every(COMMIT_MILLIS, "state", this::commit);
  }

  /** With no path, the database is in memory. */
  private void connect(@Nullable Path path) throws SQLException, IOException {
    boolean exclusive = schema.use() != Use.SHARED_CACHE;
    if (path != null) {
      createPrivately(path);
    }
    Sqlite open = new Sqlite(path, exclusive ? 200 : 10_000);
    sqlite = open;
    if (exclusive) {
      open.execute("PRAGMA locking_mode = EXCLUSIVE");
    }
    // An empty database is not worth waiting for the disk.
    boolean empty = path == null || Files.size(path) == 0;
    open.execute("PRAGMA synchronous = " + (empty ? "OFF" : "NORMAL"), "BEGIN IMMEDIATE");
    int version = open.query("PRAGMA user_version", row -> row.getInt(1)).get(0);
    if (version > schema.version()) {
      throw StoreException.tooNew(
          String.valueOf(path),
          schema.kind(),
          version,
          schema.version(),
          ", or name another --state-dir");
    }
    if (version < schema.version()) {
      upgrade(open, version, /* temporary= */ readOnly && !exclusive);
    }
    existed = version > 0;
    if (readOnly && exclusive) {
      // It is never committed, so an earlier Barge can still use the file.
      inTransaction = true;
      return;
    }
    open.execute("COMMIT");
    if (exclusive) {
      // A commit then outlasts the process without a sync, and a power cut loses only the last few.
      open.execute("PRAGMA journal_mode = WAL", "BEGIN EXCLUSIVE", "COMMIT");
    }
    open.execute("PRAGMA synchronous = NORMAL");
  }

  /** With {@code temporary}, the tables that are missing are for this connection alone. */
  private void upgrade(Sqlite open, int version, boolean temporary)
      throws SQLException, StoreException {
    List<String> present = List.of();
    if (version > 0) {
      schema.migration().run(open);
      present = open.query("SELECT name FROM sqlite_master", row -> Sqlite.text(row, 1));
    }
    for (String table : schema.tables()) {
      if (!present.contains(table.substring(0, table.indexOf(' ')))) {
        open.execute("CREATE TABLE " + (temporary ? "temp." : "") + table + " WITHOUT ROWID");
      }
    }
    if (!temporary) {
      open.execute("PRAGMA user_version = " + schema.version());
    }
  }

  /** Never opens an existing file, since closing it would drop this process's lock on it. */
  private static void createPrivately(Path path) throws IOException {
    OwnerOnly.createDirectories(Objects.requireNonNull(path.getParent()));
    try {
      OwnerOnly.createFile(path);
    } catch (FileAlreadyExistsException e) {
      // An earlier run made it.
    }
  }

  /** Whether what is written now will be there for a later run. */
  synchronized boolean remembers() {
    return sqlite != null && !readOnly;
  }

  /** A record that is read-only ignores changes from here on. Earlier ones show, but never last. */
  synchronized void seal() {
    applyChanges();
    sealed = readOnly;
  }

  /** Whether it has what earlier runs wrote. */
  synchronized boolean existed() {
    return existed;
  }

  synchronized <T> List<T> query(String sql, Sqlite.Row<T> reader, Object... values) {
    applyChanges();
    try {
      return sqlite == null ? List.of() : sqlite.query(sql, reader, values);
    } catch (SQLException e) {
      recover(e);
      return List.of();
    }
  }

  <T> @Nullable T first(String sql, Sqlite.Row<T> reader, Object... values) {
    List<T> rows = query(sql, reader, values);
    return rows.isEmpty() ? null : rows.get(0);
  }

  boolean exists(String rows, Object... values) {
    return first("SELECT 1 FROM " + rows + " LIMIT 1", row -> true, values) != null;
  }

  synchronized void update(String sql, Object... values) {
    if (waiting.isEmpty() || !waiting.get(waiting.size() - 1).sql().equals(sql)) {
      waiting.add(new Change(sql, new ArrayList<>()));
    }
    waiting.get(waiting.size() - 1).rows().add(values);
    if (++waitingRows == CHANGES_AT_ONCE) {
      applyChanges();
    }
  }

  private void applyChanges() {
    List<Change> changes = List.copyOf(waiting);
    waiting.clear();
    waitingRows = 0;
    changes.forEach(this::apply);
  }

  private void apply(Change change) {
    if (sqlite == null || sealed) {
      return;
    }
    try {
      if (!inTransaction) {
        sqlite.execute("BEGIN IMMEDIATE");
        inTransaction = true;
      }
      sqlite.updateAll(change.sql(), change.rows());
    } catch (SQLException e) {
      recover(e);
    }
  }

  synchronized void commit() {
    applyChanges();
    try {
      if (inTransaction && sqlite != null && !readOnly) {
        inTransaction = false;
        sqlite.execute("COMMIT");
      }
    } catch (SQLException e) {
      recover(e);
    }
  }

  /** Commits, so as to outlast a power cut too. */
  synchronized void sync() {
    commit();
    if (remembers()) {
      query("PRAGMA wal_checkpoint", row -> true);
    }
  }

  private void recover(SQLException failure) {
    Path path = Objects.requireNonNull(file);
    if (readOnly || setAside || schema.use() == Use.RECORD || !DAMAGE.contains(code(failure))) {
      giveUp(failure);
      return;
    }
    disconnect();
    setAside = true;
    try {
      Path damaged = Path.of(path + ".damaged");
      Files.move(path, damaged, StandardCopyOption.REPLACE_EXISTING);
      Files.deleteIfExists(Path.of(path + "-wal"));
      Files.deleteIfExists(Path.of(path + "-journal"));
      trouble.accept(
          "The %s was damaged. It is set aside as %s and rebuilt, which costs only time."
              .formatted(schema.kind(), damaged));
      connect(path);
    } catch (SQLException | IOException e) {
      giveUp(e);
    }
  }

  private static SQLiteErrorCode code(SQLException failure) {
    return SQLiteErrorCode.getErrorCode(
        failure instanceof SQLiteException ? failure.getErrorCode() & 0xff : -1);
  }

  private void giveUp(Throwable failure) {
    disconnect();
    String cause = StoreException.summary(failure);
    trouble.accept(
        schema.use() == Use.RECORD
            ? cause
            : "The %s %s cannot be used (%s). The job goes on without it, and the next will take longer."
                .formatted(schema.kind(), file, cause));
  }

  private void disconnect() {
    if (sqlite != null) {
      sqlite.close();
    }
    sqlite = null;
    inTransaction = false;
    existed = false;
  }

  @Override
  public synchronized void close() {
    if (committer != null) {
      committer.interrupt();
    }
    commit();
    disconnect();
  }
}
