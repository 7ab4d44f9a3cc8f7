package dev.barge.core.merging;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/**
 * A private SQLite database that vanishes with the process, for any thread. A change that fails
 * throws nothing, but every query after it does.
 */
final class TempDatabase implements AutoCloseable {
  private static final int PAGE_ROWS = 1000;

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private @Nullable StoreException broken;

  /** Reads the current row. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /**
   * Rows in the order of a key, fetched a page at a time so that the table may change meanwhile.
   */
  final class Scan<T> {
    private final String select;
    private final String key;
    private final Row<T> reader;
    private final Object[] values;
    private Iterator<T> page = Collections.emptyIterator();
    private @Nullable String last;
    private boolean ended;

    private Scan(String select, String key, Row<T> reader, Object[] values) {
      this.select = select;
      this.key = key;
      this.reader = reader;
      this.values = values;
    }

    @Nullable T next() throws StoreException {
      if (!page.hasNext() && !ended) {
        Object[] all = Arrays.copyOf(values, values.length + 1);
        all[values.length] = last == null ? "" : last;
        List<T> rows =
            query(
                select
                    + " AND "
                    + key
                    + (last == null ? " >= ?" : " > ?")
                    + " ORDER BY "
                    + key
                    + " LIMIT "
                    + PAGE_ROWS,
                row -> {
                  last = row.getString(1);
                  return reader.read(row);
                },
                all);
        ended = rows.size() < PAGE_ROWS;
        page = rows.iterator();
      }
      return page.hasNext() ? page.next() : null;
    }
  }

  TempDatabase(List<String> schema) throws StoreException {
    try {
      Path file = Files.createTempFile("barge-", ".plan");
      try {
        Properties options = new Properties();
        options.setProperty("jdbc.get_generated_keys", "false");
        connection = JDBC.createConnection(JDBC.PREFIX + file.toUri().toASCIIString(), options);
        try (Statement statement = connection.createStatement()) {
          statement.execute("PRAGMA journal_mode = OFF");
          statement.execute("PRAGMA synchronous = OFF");
          statement.execute("PRAGMA cache_size = -32768");
          connection.setAutoCommit(false);
          for (String definition : schema) {
            statement.execute(definition);
          }
        }
      } finally {
        // Windows keeps a file that is open.
        if (!file.toFile().delete()) {
          file.toFile().deleteOnExit();
        }
      }
    } catch (IOException | SQLException | LinkageError e) {
      throw failure(e);
    }
  }

  private static StoreException failure(Throwable cause) {
    return StoreException.noScratchSpace(
        "cannot keep the plan here", new IOException(cause.getMessage(), cause));
  }

  /** Returns whether any row changed. */
  synchronized boolean update(String sql, @Nullable Object... values) {
    try {
      return broken == null && prepare(sql, values).executeUpdate() > 0;
    } catch (SQLException e) {
      broken = failure(e);
      return false;
    }
  }

  synchronized <T> List<T> query(String sql, Row<T> reader, Object... values)
      throws StoreException {
    if (broken != null) {
      throw broken;
    }
    List<T> rows = new ArrayList<>();
    try (ResultSet row = prepare(sql, values).executeQuery()) {
      while (row.next()) {
        rows.add(reader.read(row));
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  <T> @Nullable T first(String sql, Row<T> reader, Object... values) throws StoreException {
    List<T> rows = query(sql + " LIMIT 1", reader, values);
    return rows.isEmpty() ? null : rows.get(0);
  }

  /** The statement ends in a condition, and its first column is the key. */
  <T> Scan<T> scan(String select, String key, Row<T> reader, Object... values) {
    return new Scan<>(select, key, reader, values);
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // It was only scratch.
    }
  }
}
