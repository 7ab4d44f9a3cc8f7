package dev.barge.core.state;

import dev.barge.store.Checksum;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a ledger of version 1, which held everything, into an index and a journal. The journal is
 * filled first and the ledger changes in one transaction, so a migration that is cut short is done
 * again.
 */
final class LedgerMigration {
  /** The facts that stay in the index. */
  private static final Set<String> CACHED = Set.of("BACKED_UP", "MERGE_RECORD", "RENAMED", "SUMS");

  /** What came before the version of a source that was recompressed. */
  private static final Pattern RECOMPRESSED = Pattern.compile("(?s)(?:moved )?(from \\S+) (.*)");

  private LedgerMigration() {}

  static void run(Sqlite old, Journal journal) throws SQLException, StoreException {
    old.execute("ALTER TABLE facts RENAME TO old_facts", "ALTER TABLE files RENAME TO old_files");
    for (String table : FileIndex.TABLES) {
      old.execute("CREATE TABLE " + table + " WITHOUT ROWID");
    }
    fill(journal, old);
    journal.database.sync();
    journal.requireUsable();
    convertFiles(old);
    for (String table :
        List.of("old_facts", "old_files", "failures", "uploads", "parts", "worked_in")) {
      old.execute("DROP TABLE " + table);
    }
  }

  /**
   * Jobs may have used the journal while the ledger could not be migrated, or before an earlier
   * Barge made it. Either can then be the later, so the journal only gains what calls for more
   * work.
   */
  private static void fill(Journal journal, Sqlite old) throws SQLException {
    Database database = journal.database;
    boolean used = journal.has(Journal.TARGET_URI, "");
    if (!used) {
      List.of("facts", "uploads", "parts")
          .forEach(table -> database.update("DELETE FROM " + table));
      copy(old, "*", "parts", database);
    }
    copy(old, "*", "uploads", database);
    copy(old, "*", "worked_in", database);
    copy(old, "name, 0", "failures", database);
    // The target comes last, since --only-failed takes it to mean that the rest is whole.
    old.forEach(
        "SELECT name, value FROM old_facts ORDER BY name = 'TARGET_URI '",
        row -> {
          String[] key = Sqlite.text(row, 1).split(" ", 2);
          String value = Sqlite.text(row, 2);
          Object[] values = {key[0], key.length < 2 ? "" : key[1], value};
          if (CACHED.contains(key[0])) {
            old.update(Facts.PUT, values);
          } else if (!used || Set.of("UNFINISHED", "SNAPSHOT_PENDING").contains(key[0])) {
            database.update(Facts.PUT, values);
          } else if (key[0].equals(Journal.BASELINE.kind())
              && !value.equals(journal.get(Journal.BASELINE))) {
            journal.putSoon(Journal.BASELINE, "", "");
          }
        });
  }

  private static void copy(Sqlite old, String columns, String table, Database journal)
      throws SQLException {
    old.forEach(
        "SELECT " + columns + " FROM " + table,
        row -> {
          Object[] values = new Object[row.getMetaData().getColumnCount()];
          for (int i = 0; i < values.length; i++) {
            values[i] = Sqlite.text(row, i + 1);
          }
          journal.update(
              "INSERT OR IGNORE INTO %s VALUES (?%s)"
                  .formatted(table, ", ?".repeat(values.length - 1)),
              values);
        });
  }

  /** Each page makes room for the next, or the file would stay twice its size. */
  private static void convertFiles(Sqlite old) throws SQLException {
    String page = " FROM old_files ORDER BY name LIMIT " + Facts.PAGE_ROWS;
    List<Object[]> rows;
    do {
      rows = old.query("SELECT *" + page, row -> FileIndex.values(Sqlite.text(row, 1), read(row)));
      if (old.update("DELETE FROM old_files WHERE name IN (SELECT name" + page + ")")
          != rows.size()) {
        throw Sqlite.damage("rows are out of order");
      }
      for (Object[] row : rows) {
        old.update(FileIndex.PUT_FILE, row);
      }
    } while (!rows.isEmpty());
  }

  /** Up to two notes followed the checksum, and the transform came before the source's version. */
  private static IndexRow read(ResultSet row) throws SQLException {
    String source = Sqlite.nonEmpty(row, 2);
    String[] notes = Sqlite.text(row, 4).split(" ", 3);
    String last = notes.length < 3 ? "" : notes[2];
    Matcher recompressed = RECOMPRESSED.matcher(source);
    boolean merged = source.equals(IndexRow.MERGED);
    return new IndexRow(
        recompressed.matches() ? recompressed.group(2) : merged ? IndexRow.UNKNOWN : source,
        recompressed.matches() ? recompressed.group(1) : merged ? source : "",
        Sqlite.nonEmpty(row, 3),
        Checksum.parse(notes[0]),
        notes.length < 2 ? "" : notes[1],
        last.isEmpty() && source.startsWith("moved ")
            ? IndexRow.Status.MOVED
            : IndexRow.Status.of(last),
        last.isEmpty() ? "" : last.substring(1));
  }

  /**
   * Empty files said what a ledger that was lost or could not be written would not have shown.
   *
   * @param remove false while the ledger may still be of version 1
   */
  static void takeMarks(Path state, String name, Journal journal, boolean remove)
      throws StoreException {
    takeMark(state.resolve("untidy").resolve(name), Journal.UNTIDY, true, journal, remove);
    takeMark(state.resolve("missed").resolve(name), Journal.BASELINE, "", journal, remove);
  }

  private static <T> void takeMark(
      Path mark, Fact<T> fact, T value, Journal journal, boolean remove) throws StoreException {
    if (!Files.exists(mark)) {
      return;
    }
    journal.putSoon(fact, "", value);
    journal.database.sync();
    journal.requireUsable();
    try {
      if (remove) {
        Files.delete(mark);
      }
    } catch (IOException e) {
      // That costs the next job a listing.
    }
  }
}
