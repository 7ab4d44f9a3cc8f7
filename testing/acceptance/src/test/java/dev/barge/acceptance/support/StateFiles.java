package dev.barge.acceptance.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds, reads and alters the databases of a state directory that has one pair. */
public final class StateFiles {
  private StateFiles() {}

  public static Path index(Path state) throws IOException {
    return find(state.resolve("ledgers"), ".db");
  }

  public static Path journal(Path state) throws IOException {
    return find(state.resolve("journals"), ".journal");
  }

  public static Path notes(Path state) throws IOException {
    return find(state.resolve("targets"), ".db");
  }

  private static Path find(Path directory, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(suffix)).findFirst().orElseThrow();
    }
  }

  /** Returns the first column of all the rows that the statements give. */
  public static List<String> sql(Path database, String... statements) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          for (ResultSet row = statement.getResultSet(); row.next(); ) {
            values.add(row.getString(1));
          }
        }
      }
    }
    return values;
  }

  /** As a full disk would, until {@link #acceptWrites}. */
  public static void refuseWrites(Path database, String table) throws SQLException {
    sql(
        database,
        "CREATE TRIGGER stuck BEFORE INSERT ON "
            + table
            + " BEGIN SELECT RAISE(ABORT, 'full'); END");
  }

  public static void acceptWrites(Path database) throws SQLException {
    sql(database, "DROP TRIGGER stuck");
  }
}
