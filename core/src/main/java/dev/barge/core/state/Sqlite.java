package dev.barge.core.state;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteJDBCLoader;

/** A connection to an SQLite file, with cached statements. For one thread at a time. */
public final class Sqlite implements AutoCloseable {
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  /** Reads the current row. */
  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Does something with the current row. */
  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** It waits so long for another process's lock. With no file, it is in memory. */
  public Sqlite(@Nullable Path file, int busyMillis) throws SQLException {
    Properties options = new Properties();
    options.setProperty("busy_timeout", Integer.toString(busyMillis));
    options.setProperty("jdbc.get_generated_keys", "false");
    String place = file == null ? ":memory:" : file.toUri().toASCIIString();
    connection = JDBC.createConnection(JDBC.PREFIX + place, options);
  }

  /** Loads SQLite, which takes long enough to be worth doing beside other work. */
  public static boolean preload() throws Exception {
    return SQLiteJDBCLoader.initialize();
  }

  public void execute(String... commands) throws SQLException {
    for (String sql : commands) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** Returns how many rows changed. */
  public int update(String sql, @Nullable Object... values) throws SQLException {
    return prepare(sql, values).executeUpdate();
  }

  /** Runs one statement for each set of values, which costs far less than one by one. */
  void updateAll(String sql, List<Object[]> rows) throws SQLException {
    for (Object[] values : rows) {
      prepare(sql, values).addBatch();
    }
    prepare(sql).executeBatch();
  }

  public <T> List<T> query(String sql, Row<T> reader, Object... values) throws SQLException {
    List<T> rows = new ArrayList<>();
    forEach(sql, row -> rows.add(reader.read(row)), values);
    return rows;
  }

  void forEach(String sql, Visitor visitor, Object... values) throws SQLException {
    try (ResultSet row = prepare(sql, values).executeQuery()) {
      while (row.next()) {
        visitor.visit(row);
      }
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object... values) throws SQLException {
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

  /** SQLite does not notice all damage, and may give null where the schema allows none. */
  static String text(ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    if (text == null) {
      throw damage("a value is missing");
    }
    return text;
  }

  static SQLException damage(String sign) {
    return new SQLiteException(sign, SQLiteErrorCode.SQLITE_CORRUPT);
  }

  /** Damage may leave an empty text, which must not pass for a version that a store cannot tell. */
  static String nonEmpty(ResultSet row, int column) throws SQLException {
    return nonEmpty(text(row, column));
  }

  static String nonEmpty(String text) {
    return text.isEmpty() ? "?" : text;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // What was committed is in the log, which the next run replays.
    }
  }
}
