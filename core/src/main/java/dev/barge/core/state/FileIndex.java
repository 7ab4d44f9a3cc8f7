package dev.barge.core.state;

import static java.util.stream.Collectors.joining;

import dev.barge.core.names.KeyRange;
import dev.barge.core.names.Selection;
import dev.barge.store.Checksum;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pair's verified files, by their names below the target. It is a cache: losing it costs time,
 * and never fails a job.
 */
public final class FileIndex extends Facts {
  /** Users' indexes hold these tables. A change needs a new version and a migration. */
  static final List<String> TABLES =
      List.of(
          Facts.TABLE,
          "files (name TEXT PRIMARY KEY, source TEXT NOT NULL, transform TEXT NOT NULL, target TEXT NOT NULL,"
              + " checksum TEXT NOT NULL, attributes TEXT NOT NULL, status TEXT NOT NULL, carried TEXT NOT NULL)");

  static final String PUT_FILE = "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

  /** What {@link #read} takes after the name. Only the last may hold a NUL. */
  private enum Column {
    TRANSFORM,
    TARGET,
    CHECKSUM,
    ATTRIBUTES,
    STATUS,
    CARRIED,
    SOURCE;

    @SuppressWarnings("EnumOrdinal") // The query names them in this order.
    String in(String[] values) {
      return values[ordinal()];
    }
  }

  private static final int COLUMNS = Column.values().length;

  /** The driver is slow for each column, so they come joined by NULs. */
  static final String SELECT =
      Stream.of(Column.values())
          .map(Column::name)
          .collect(joining(" || char(0) || ", "SELECT name, ", " FROM "));

  /** A row, with its name. */
  public record Named(String name, IndexRow row) {}

  private FileIndex(Database database) {
    super(database);
  }

  static FileIndex open(
      @Nullable Path state,
      String name,
      boolean readOnly,
      Journal journal,
      Consumer<String> notices)
      throws StoreException {
    return new FileIndex(
        Database.open(
            state == null ? null : state.resolve(StateDirectory.LEDGERS).resolve(name + ".db"),
            new Database.Schema(
                "ledger", 2, Database.Use.CACHE, TABLES, old -> LedgerMigration.run(old, journal)),
            readOnly,
            notices));
  }

  /** Remembers a pair, unless a store could not tell its version. */
  public void put(String name, IndexRow row) {
    if (row.sourceVersion().isEmpty() || row.targetVersion().isEmpty()) {
      forget(name);
    } else {
      database.update(PUT_FILE, values(name, row));
    }
  }

  static Object[] values(String name, IndexRow row) {
    return new Object[] {
      name,
      row.sourceVersion(),
      row.transform(),
      row.targetVersion(),
      row.checksum() == null ? "" : row.checksum().text(),
      row.attributes(),
      row.status().letter,
      row.defaultsNote()
    };
  }

  static Named read(ResultSet row) throws SQLException {
    String[] values = Sqlite.text(row, 2).split("\0", COLUMNS);
    return new Named(
        Sqlite.nonEmpty(row, 1),
        new IndexRow(
            Sqlite.nonEmpty(Column.SOURCE.in(values)),
            Column.TRANSFORM.in(values),
            Sqlite.nonEmpty(Column.TARGET.in(values)),
            Checksum.parse(Column.CHECKSUM.in(values)),
            Column.ATTRIBUTES.in(values),
            IndexRow.Status.of(Column.STATUS.in(values)),
            Column.CARRIED.in(values)));
  }

  /** Changes a row's status, if there is one. */
  public void set(String name, IndexRow.Status status) {
    IndexRow row = at(name);
    if (row != null) {
      put(name, row.with(status));
    }
  }

  /** One row, for a caller that does not go by the order of names. */
  public @Nullable IndexRow at(String name) {
    return database.first(SELECT + "files WHERE name = ?", row -> read(row).row(), name);
  }

  public void forget(String name) {
    database.update("DELETE FROM files WHERE name = ?", name);
  }

  /** The name that comes after this one, or null. */
  public @Nullable String nameAfter(String name) {
    return database.first(
        "SELECT name FROM files WHERE name > ? ORDER BY name LIMIT 1",
        row -> Sqlite.nonEmpty(row, 1),
        name);
  }

  /** Up to so many names that have an ASCII letter. */
  public List<String> namesWithLetters(int most) {
    return database.query(
        "SELECT name FROM files WHERE name GLOB '*[A-Za-z]*' LIMIT ?",
        row -> Sqlite.nonEmpty(row, 1),
        most);
  }

  /** For one pass, over the rows at or below these names. The empty name stands for all. */
  public EarlierNames earlierNames(List<String> trees) {
    return new EarlierNames(database, trees);
  }

  /**
   * Opens the rows of a range, and touches no others.
   *
   * @param listed the names that the reader will be asked for if they exist, so that any other of
   *     their rows can be forgotten; null if that cannot be told
   */
  public Reader open(KeyRange range, @Nullable Selection listed) {
    return new Reader(range, listed);
  }

  /** Reads rows in step with the listings, for one thread. Names asked for never go back. */
  public final class Reader {
    private final KeyRange range;
    private final Deque<Named> page = new ArrayDeque<>();
    private @Nullable Selection pruned;
    private @Nullable String lastRead;
    private boolean ended;

    private Reader(KeyRange range, @Nullable Selection pruned) {
      this.range = range;
      this.pruned = pruned;
    }

    public @Nullable IndexRow at(String name) {
      for (Named next = peek(name); next != null; next = peek(name)) {
        int order = Names.compare(next.name(), name);
        if (order > 0) {
          return null;
        }
        page.removeFirst();
        if (order == 0) {
          return next.row();
        }
        if (pruned != null && pruned.selects(next.name())) {
          forget(next.name());
        }
      }
      return null;
    }

    /** Notes that no source has the copy of this name any more. */
    public void markOrphan(String name) {
      IndexRow row = at(name);
      if (row != null && row.hasSource()) {
        put(name, row.with(IndexRow.Status.GONE));
      }
    }

    /** From here on, a file that is not asked for may still exist. */
    public void stopPruning() {
      pruned = null;
    }

    /** The listings have ended. */
    public void finish() {
      if (pruned != null) {
        at(range.to());
      }
    }

    private @Nullable Named peek(String wanted) {
      if (page.isEmpty() && !ended) {
        String last = lastRead;
        boolean goesOn = pruned != null && last != null;
        page.addAll(
            database.query(
                SELECT
                    + "files WHERE name "
                    + (goesOn ? ">" : ">=")
                    + " ? AND name < ? ORDER BY name LIMIT "
                    + PAGE_ROWS,
                FileIndex::read,
                pruned != null
                    ? Objects.requireNonNullElse(last, range.from())
                    : range.contains(wanted) ? wanted : range.from(),
                range.to()));
        // A damaged file can give the same page for ever.
        ended =
            page.size() < PAGE_ROWS
                || (last != null && Names.compare(page.getLast().name(), last) <= 0);
        lastRead = page.isEmpty() ? last : page.getLast().name();
      }
      return page.peekFirst();
    }
  }
}
