package dev.barge.core.state;

import dev.barge.store.Checksum;
import dev.barge.store.Names;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ledger's verified files, by their names below the target. */
public final class FileIndex {
  private static final int PAGE_ROWS = 1000;

  private final Database database;

  private record Row(String name, IndexRow known) {}

  FileIndex(Database database) {
    this.database = database;
  }

  /** Remembers a pair, unless a store could not tell its version. */
  public void put(String name, IndexRow known) {
    if (known.sourceVersion().isEmpty() || known.targetVersion().isEmpty()) {
      forget(name);
      return;
    }
    database.update(
        "REPLACE INTO files VALUES (?, ?, ?, ?)",
        name,
        known.sourceVersion(),
        known.targetVersion(),
        (known.checksum() == null ? "" : known.checksum().text())
            + " "
            + known.attributes()
            + " "
            + known.status().letter
            + known.carried());
  }

  /** Changes a row's standing, if there is one. */
  public void set(String name, IndexRow.Status status) {
    IndexRow known = at(name);
    if (known != null) {
      put(name, known.with(status));
    }
  }

  /** The notes follow the checksum, in the same column. */
  static IndexRow known(ResultSet row) throws SQLException {
    String[] fields = Database.text(row, 4).split(" ", 3);
    String source = text(row, 2);
    String last = fields.length < 3 ? "" : fields[2];
    return new IndexRow(
        source,
        text(row, 3),
        Checksum.parse(fields[0]),
        fields.length < 2 ? "" : fields[1],
        !last.isEmpty()
            ? IndexRow.Status.of(last.charAt(0))
            : source.startsWith("moved ") ? IndexRow.Status.MOVED : IndexRow.Status.UNTRACKED,
        last.isEmpty() ? "" : last.substring(1));
  }

  /** One row, for a caller that does not go by the order of names. */
  public @Nullable IndexRow at(String name) {
    List<IndexRow> rows =
        database.query("SELECT * FROM files WHERE name = ?", FileIndex::known, name);
    return rows.isEmpty() ? null : rows.get(0);
  }

  public void forget(String name) {
    database.update("DELETE FROM files WHERE name = ?", name);
  }

  /** The name that comes so many after this one, or null if fewer do. */
  public @Nullable String nameAfter(String name, int distance) {
    List<String> names =
        database.query(
            "SELECT name FROM files WHERE name > ? ORDER BY name LIMIT 1 OFFSET " + (distance - 1),
            row -> text(row, 1),
            name);
    return names.isEmpty() ? null : names.get(0);
  }

  /** Up to so many names that have an ASCII letter. */
  public List<String> namesWithLetters(int most) {
    return database.query(
        "SELECT name FROM files WHERE name GLOB '*[A-Za-z]*' LIMIT ?", row -> text(row, 1), most);
  }

  /** For one job, over the rows at or below these names. The empty name stands for all. */
  public EarlierNames earlierNames(List<String> trees) {
    return new EarlierNames(database, trees);
  }

  /** With {@code pruning}, the rows that the reader is never asked for are forgotten. */
  public Reader reader(boolean pruning) {
    return new Reader(pruning);
  }

  /** Reads rows in step with the listings, for one thread. Names asked for never go back. */
  public final class Reader {
    private final Deque<Row> page = new ArrayDeque<>();
    private boolean pruning;
    private boolean ended;
    private String lastRead = "";

    private Reader(boolean pruning) {
      this.pruning = pruning;
    }

    public @Nullable IndexRow at(String name) {
      for (Row row = peek(name); row != null; row = peek(name)) {
        int order = Names.compare(row.name(), name);
        if (order > 0) {
          return null;
        }
        page.removeFirst();
        if (order == 0) {
          return row.known();
        }
        if (pruning) {
          forget(row.name());
        }
      }
      return null;
    }

    /** Notes that no source has the copy of this name any more. */
    public void markOrphan(String name) {
      IndexRow known = at(name);
      if (known != null && known.hasSource()) {
        put(name, known.with(IndexRow.Status.GONE));
      }
    }

    /** From here on, a file that is not asked for may still exist. */
    public void stopPruning() {
      pruning = false;
    }

    /** The listings have ended. */
    public void finish() {
      if (pruning) {
        at(Character.toString(Character.MAX_CODE_POINT));
      }
    }

    private @Nullable Row peek(String wanted) {
      if (page.isEmpty() && !ended) {
        page.addAll(
            database.query(
                "SELECT * FROM files WHERE name "
                    + (pruning ? ">" : ">=")
                    + " ? ORDER BY name LIMIT "
                    + PAGE_ROWS,
                row -> new Row(text(row, 1), known(row)),
                pruning ? lastRead : wanted));
        ended = page.size() < PAGE_ROWS || Names.compare(page.getLast().name(), lastRead) <= 0;
        lastRead = page.isEmpty() ? lastRead : page.getLast().name();
      }
      return page.peekFirst();
    }
  }

  /** Damage may leave an empty text, which must not pass for a version that a store cannot tell. */
  static String text(ResultSet row, int column) throws SQLException {
    String text = Database.text(row, column);
    return text.isEmpty() ? "?" : text;
  }
}
