package dev.barge.core.merging;

import dev.barge.core.state.Sqlite;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A private SQLite database that vanishes with the process, for any thread. A change that fails
 * throws nothing, but every query after it does.
 */
final class TempDatabase implements AutoCloseable {
  private static final int PAGE_ROWS = 1000;

  private static final String FAILURE = "cannot keep the plan here";

  private final Sqlite sqlite;
  private @Nullable StoreException broken;

  /** Rows in key order, fetched by pages so that the table may change meanwhile. */
  interface Scan<T> {
    @Nullable T next() throws StoreException;

    default void forEach(StoreConsumer<T> visitor) throws StoreException {
      for (T row = next(); row != null; row = next()) {
        visitor.accept(row);
      }
    }
  }

  TempDatabase(List<String> schema) throws StoreException {
    try (TempFile file = TempFile.create(FAILURE)) {
      sqlite = new Sqlite(file.path(), 0);
      sqlite.execute(
          "PRAGMA journal_mode = OFF",
          "PRAGMA synchronous = OFF",
          "PRAGMA cache_size = -32768",
          "BEGIN");
      sqlite.execute(schema.toArray(String[]::new));
    } catch (SQLException | LinkageError e) {
      throw failure(e);
    }
  }

  private static StoreException failure(Throwable cause) {
    return StoreException.noScratchSpace(FAILURE, new IOException(cause.getMessage(), cause));
  }

  /** Returns whether any row changed. */
  synchronized boolean update(String sql, @Nullable Object... values) {
    try {
      return broken == null && sqlite.update(sql, values) > 0;
    } catch (SQLException e) {
      broken = failure(e);
      return false;
    }
  }

  synchronized <T> List<T> query(String sql, Sqlite.Row<T> reader, Object... values)
      throws StoreException {
    if (broken != null) {
      throw broken;
    }
    try {
      return sqlite.query(sql, reader, values);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  <T> @Nullable T first(String sql, Sqlite.Row<T> reader, Object... values) throws StoreException {
    List<T> rows = query(sql + " LIMIT 1", reader, values);
    return rows.isEmpty() ? null : rows.get(0);
  }

  /** For a statement that counts rows. */
  long count(String sql, Object... values) throws StoreException {
    return query(sql, row -> row.getLong(1), values).get(0);
  }

  boolean exists(String sql, Object... values) throws StoreException {
    return first(sql, row -> true, values) != null;
  }

  /** The statement ends in a condition, and its first column is the key. */
  <T> Scan<T> scan(String select, String key, Sqlite.Row<T> reader, Object... values) {
    return new Scan<>() {
      private Iterator<T> page = Collections.emptyIterator();
      private @Nullable String last;
      private boolean ended;

      @Override
      public @Nullable T next() throws StoreException {
        if (!page.hasNext() && !ended) {
          Object[] all = Arrays.copyOf(values, values.length + 1);
          all[values.length] = last == null ? "" : last;
          String rest = select + " AND " + key + (last == null ? " >= ?" : " > ?");
          List<T> rows = query(rest + " ORDER BY " + key + " LIMIT " + PAGE_ROWS, this::read, all);
          ended = rows.size() < PAGE_ROWS;
          page = rows.iterator();
        }
        return page.hasNext() ? page.next() : null;
      }

      private T read(ResultSet row) throws SQLException {
        last = row.getString(1);
        return reader.read(row);
      }
    };
  }

  @Override
  public synchronized void close() {
    sqlite.close();
  }
}
