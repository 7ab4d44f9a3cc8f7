package dev.barge.core.state;

import dev.barge.core.runtime.Threads;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteJDBCLoader;

/**
 * One SQLite file, for many threads. It is a cache, so no trouble with it fails a job: a damaged
 * one is set aside and begun anew, and one that cannot be used forgets what it is told.
 */
public final class Database implements AutoCloseable {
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
  private final Consumer<String> notices;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private final List<Change> waiting = new ArrayList<>();
  private @Nullable Connection connection;
  private @Nullable Thread committer;
  private boolean inTransaction;
  private boolean setAside;

  /**
   * What a kind of database holds.
   *
   * @param exclusive one process has it for as long as it is open
   */
  record Schema(String kind, int version, boolean exclusive, List<String> tables) {}

  private record Change(String sql, List<Object> values) {}

  /** Reads the current row. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private Database(@Nullable Path file, Schema schema, boolean readOnly, Consumer<String> notices) {
    this.file = file;
    this.schema = schema;
    this.readOnly = readOnly;
    this.notices = notices;
  }

  /** Loads SQLite, which takes long enough to be worth doing beside other work. */
  public static boolean preload() throws Exception {
    return SQLiteJDBCLoader.initialize();
  }

  /** With no file, the database knows nothing. Fails if it is in use, or of a newer version. */
  static Database open(
      @Nullable Path file, Schema schema, boolean readOnly, Consumer<String> notices)
      throws StoreException {
    Database database = new Database(file, schema, readOnly, notices);
    database.start();
    return database;
  }

  private synchronized void start() throws StoreException {
    if (file == null || (readOnly && !Files.exists(file))) {
      return;
    }
    try {
      connect(file);
    } catch (SQLException e) {
      if (code(e) == SQLiteErrorCode.SQLITE_BUSY && schema.exclusive()) {
        disconnect();
        throw new StoreException(
            StoreException.Kind.CONFLICT,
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

  private void connect(Path path) throws SQLException, IOException {
    createPrivately(path);
    Properties options = new Properties();
    options.setProperty("busy_timeout", schema.exclusive() ? "200" : "10000");
    options.setProperty("jdbc.get_generated_keys", "false");
    connection = JDBC.createConnection(JDBC.PREFIX + path.toUri().toASCIIString(), options);
    if (schema.exclusive()) {
      execute("PRAGMA locking_mode = EXCLUSIVE");
    }
    // An empty database is not worth waiting for the disk.
    execute("PRAGMA synchronous = OFF");
    execute("BEGIN IMMEDIATE");
    int version = rows("PRAGMA user_version", row -> row.getInt(1)).get(0);
    if (version > schema.version()) {
      throw StoreException.invalid(
          path.toString(),
          "is a "
              + schema.kind()
              + " of version "
              + version
              + ", from a newer Barge; this one reads version "
              + schema.version()
              + ". Upgrade Barge, or name another --state-dir.");
    }
    if (version < schema.version()) {
      for (String table : schema.tables()) {
        // So far, later versions only add tables.
        execute(
            "CREATE TABLE " + (version == 0 ? "" : "IF NOT EXISTS ") + table + " WITHOUT ROWID");
      }
      execute("PRAGMA user_version = " + schema.version());
    }
    execute("COMMIT");
    if (schema.exclusive()) {
      // A commit then outlasts the process without a sync, and a power cut loses only the last few.
      execute("PRAGMA journal_mode = WAL");
      execute("BEGIN EXCLUSIVE");
      execute("COMMIT");
    }
    execute("PRAGMA synchronous = NORMAL");
  }

  /** Never opens an existing file, since closing it would drop this process's lock on it. */
  private static void createPrivately(Path path) throws IOException {
    Path directory = Objects.requireNonNull(path.getParent());
    StateDirectory.privateDirectory(
        Objects.requireNonNull(directory.getParent()), directory.getFileName().toString());
    try {
      OwnerOnly.createFile(path);
    } catch (FileAlreadyExistsException e) {
      // An earlier run made it.
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = Objects.requireNonNull(connection).createStatement()) {
      statement.execute(sql);
    }
  }

  /** Whether what is written now will be there for a later run. */
  synchronized boolean remembers() {
    return connection != null && !readOnly;
  }

  synchronized <T> List<T> query(String sql, Row<T> reader, Object... values) {
    applyChanges();
    try {
      return connection == null ? List.of() : rows(sql, reader, values);
    } catch (SQLException e) {
      recover(e);
      return List.of();
    }
  }

  private <T> List<T> rows(String sql, Row<T> reader, Object... values) throws SQLException {
    List<T> rows = new ArrayList<>();
    try (ResultSet row = prepare(sql, values).executeQuery()) {
      while (row.next()) {
        rows.add(reader.read(row));
      }
    }
    return rows;
  }

  /** The change is committed within a second. */
  synchronized void update(String sql, Object... values) {
    waiting.add(new Change(sql, Arrays.asList(values)));
    if (waiting.size() == CHANGES_AT_ONCE) {
      applyChanges();
    }
  }

  private void applyChanges() {
    List<Change> changes = List.copyOf(waiting);
    waiting.clear();
    changes.forEach(this::apply);
  }

  private void apply(Change change) {
    if (!remembers()) {
      return;
    }
    try {
      if (!inTransaction) {
        execute("BEGIN IMMEDIATE");
        inTransaction = true;
      }
      prepare(change.sql(), change.values().toArray()).executeUpdate();
    } catch (SQLException e) {
      recover(e);
    }
  }

  /** SQLite does not notice all damage, and may give null where the schema allows none. */
  static String text(ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    if (text == null) {
      throw new SQLiteException("a value is missing", SQLiteErrorCode.SQLITE_CORRUPT);
    }
    return text;
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = Objects.requireNonNull(connection).prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  synchronized void commit() {
    applyChanges();
    try {
      if (inTransaction) {
        inTransaction = false;
        execute("COMMIT");
      }
    } catch (SQLException e) {
      recover(e);
    }
  }

  private void recover(SQLException failure) {
    Path path = Objects.requireNonNull(file);
    if (readOnly || setAside || !DAMAGE.contains(code(failure))) {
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
      notices.accept(
          "The "
              + schema.kind()
              + " was damaged. It is set aside as "
              + damaged
              + " and rebuilt, which costs only time.");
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
    notices.accept(
        "The "
            + schema.kind()
            + " "
            + file
            + " cannot be used ("
            + StoreException.summary(failure)
            + "). The job goes on without it, and the next will take longer.");
  }

  private void disconnect() {
    Connection open = connection;
    connection = null;
    inTransaction = false;
    statements.clear();
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException ignored) {
      // What was committed is in the log, which the next run replays.
    }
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
