package dev.barge.core.state;

import dev.barge.store.Checksum;
import dev.barge.store.StoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a ledger of version 1, which held everything, into an index and a journal. The journal is
 * filled first, so a migration that is killed is simply done again.
 */
final class LedgerMigration {
  /** The facts that stay in the index. */
  private static final Set<String> CACHED = Set.of("BACKED_UP", "MERGE_RECORD", "RENAMED", "SUMS");

  /** What came before the version of a source that was recompressed. */
  private static final Pattern RECOMPRESSED = Pattern.compile("(?s)(?:moved )?(from \\S+) (.*)");

  private LedgerMigration() {}

  static void run(Sqlite old, @Nullable Path state, String name)
      throws SQLException, StoreException {
    AtomicReference<@Nullable StoreException> failure = new AtomicReference<>();
    Journal journal = Journal.open(state, name, /* readOnly= */ false, failure::set);
    try (Database database = journal.database) {
      for (String table : List.of("facts", "failures", "uploads", "parts", "worked_in")) {
        database.update("DELETE FROM " + table);
      }
      copy(old, "name, 0 FROM failures", "failures", database);
      for (String table : List.of("uploads", "parts", "worked_in")) {
        copy(old, "* FROM " + table, table, database);
      }
      old.execute("ALTER TABLE facts RENAME TO old_facts", "ALTER TABLE files RENAME TO old_files");
      for (String table : FileIndex.TABLES) {
        old.execute("CREATE TABLE " + table + " WITHOUT ROWID");
      }
      splitFacts(old, database);
      takeMarks(Objects.requireNonNull(state), name, journal);
    }
    StoreException failed = failure.get();
    if (failed != null) {
      throw failed;
    }
    convertFiles(old);
    for (String table :
        List.of("old_facts", "old_files", "failures", "uploads", "parts", "worked_in")) {
      old.execute("DROP TABLE " + table);
    }
  }

  /** Empty files said what a ledger that was lost or could not be written would not have shown. */
  static void takeMarks(Path state, String name, Journal journal) {
    if (Files.exists(state.resolve("untidy").resolve(name))) {
      journal.put(Journal.UNTIDY, "", true);
    }
    if (Files.exists(state.resolve("missed").resolve(name))) {
      journal.forget(Journal.BASELINE, "");
    }
  }

  private static void copy(Sqlite old, String selected, String table, Database journal)
      throws SQLException {
    old.forEach(
        "SELECT " + selected,
        row -> {
          Object[] values = new Object[row.getMetaData().getColumnCount()];
          for (int i = 0; i < values.length; i++) {
            values[i] = Sqlite.text(row, i + 1);
          }
          journal.update(
              "REPLACE INTO " + table + " VALUES (?" + ", ?".repeat(values.length - 1) + ")",
              values);
        });
  }

  private static void splitFacts(Sqlite old, Database journal) throws SQLException {
    old.forEach(
        "SELECT name, value FROM old_facts",
        row -> {
          String[] key = Sqlite.text(row, 1).split(" ", 2);
          Object[] values = {key[0], key.length < 2 ? "" : key[1], Sqlite.text(row, 2)};
          if (CACHED.contains(key[0])) {
            old.update(Facts.PUT, values);
          } else {
            journal.update(Facts.PUT, values);
          }
        });
  }

  /**
   * Up to three notes followed the checksum, and the transform came before the source's version.
   */
  private static void convertFiles(Sqlite old) throws SQLException {
    old.forEach(
        "SELECT name, source, target, checksum FROM old_files",
        row -> {
          String source = Sqlite.nonEmpty(row, 2);
          String[] notes = Sqlite.text(row, 4).split(" ", 3);
          String last = notes.length < 3 ? "" : notes[2];
          Matcher recompressed = RECOMPRESSED.matcher(source);
          boolean merged = source.equals(IndexRow.MERGED);
          IndexRow converted =
              new IndexRow(
                  recompressed.matches()
                      ? recompressed.group(2)
                      : merged ? IndexRow.UNKNOWN : source,
                  recompressed.matches() ? recompressed.group(1) : merged ? source : "",
                  Sqlite.nonEmpty(row, 3),
                  Checksum.parse(notes[0]),
                  notes.length < 2 ? "" : notes[1],
                  last.isEmpty() && source.startsWith("moved ")
                      ? IndexRow.Status.MOVED
                      : IndexRow.Status.of(last),
                  last.isEmpty() ? "" : last.substring(1));
          old.update(FileIndex.PUT_FILE, FileIndex.values(Sqlite.text(row, 1), converted));
        });
  }
}
