package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.list.Item;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.Access;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Both sides' listings, on disk, with what has become of each file. Names are below the target. */
final class Catalog implements AutoCloseable {
  static final String LAST = Character.toString(Character.MAX_CODE_POINT);

  /** A condition in SQL for what is in the target, and not above it. */
  static final String INSIDE = "name NOT GLOB '" + MergeNames.ABOVE + "*'";

  private static final Entry.Kind[] KINDS = Entry.Kind.values();
  private static final String ITEM =
      "name TEXT PRIMARY KEY, store, path, kind, size, modified, version, mode, holder, problem, listed, selected, role";
  private static final int ROLE_COLUMN = 13;

  /** The tables after the first two are each one class's own. */
  private static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE source (" + ITEM + ", fate, family, content) WITHOUT ROWID",
          "CREATE TABLE target (" + ITEM + ") WITHOUT ROWID",
          "CREATE TABLE signs (directory TEXT PRIMARY KEY, kind) WITHOUT ROWID",
          "CREATE TABLE outputs (name TEXT PRIMARY KEY, record, header, proof, roster) WITHOUT ROWID",
          "CREATE TABLE members (output TEXT, name TEXT, size, crc32c, crc32, version, verdict, origin, moved,"
              + " PRIMARY KEY (output, name)) WITHOUT ROWID",
          "CREATE INDEX by_name ON members (name)",
          "CREATE TABLE gone (output TEXT, name TEXT, size, version, taken, PRIMARY KEY (output, name)) WITHOUT ROWID",
          "CREATE INDEX gone_by_name ON gone (name)",
          "CREATE TABLE absorbed (name TEXT PRIMARY KEY) WITHOUT ROWID",
          "CREATE TABLE spans (family TEXT PRIMARY KEY, first, last) WITHOUT ROWID",
          "CREATE TABLE queue (round, place TEXT, name, likeness, weight, lead, more, PRIMARY KEY (round, place)) WITHOUT ROWID",
          "CREATE TABLE reserved (name TEXT PRIMARY KEY) WITHOUT ROWID",
          "CREATE TABLE rest (goal TEXT PRIMARY KEY, name, converted) WITHOUT ROWID");

  final TempDatabase tables = new TempDatabase(SCHEMA);
  private final MergeContext context;
  private final List<Store> stores = new CopyOnWriteArrayList<>();

  /** What an entry is to the job. */
  enum Role {
    /** A directory, a link, or a file that the job passes over. */
    OTHER,
    HIDDEN,
    DATA,
    /** A source file that the grouping pattern does not match. */
    UNMATCHED,
    /** In the target: a merge record, a merged file, and any other file that is no surplus. */
    RECORD,
    OUTPUT,
    SPARED
  }

  /** What has become of a source file. */
  enum Fate {
    OPEN,
    /** It has its outcome, as part of a merged file. */
    MERGED,
    /** It is in a merged file that a mirror may yet make anew, which will give it its outcome. */
    WAITING,
    FAILED
  }

  /**
   * An entry of the source.
   *
   * @param family equal for files that may be merged with each other; null if it is not to be
   * @param content null until its start has been read
   */
  record File(Item item, Role role, Fate fate, @Nullable String family, @Nullable Format content) {
    String name() {
      return item.name();
    }

    boolean isCounted() {
      return role != Role.OTHER;
    }
  }

  /** An entry of the target. */
  record Held(Item item, Role role) {}

  Catalog(MergeContext context) throws StoreException {
    this.context = context;
  }

  void addToSource(Item item, Role role, @Nullable String family) {
    tables.update(
        "REPLACE INTO source VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,'OPEN',?,NULL)",
        values(item, role, family));
  }

  void addToTarget(Item item, Role role) {
    tables.update(
        "REPLACE INTO target VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
        Arrays.copyOf(values(item, role, null), ROLE_COLUMN));
  }

  /** Returns false if the target is already known to have it. */
  boolean addDirectory(Item item) {
    return tables.update(
        "INSERT OR IGNORE INTO target VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
        Arrays.copyOf(values(item, Role.OTHER, null), ROLE_COLUMN));
  }

  private synchronized @Nullable Object[] values(Item item, Role role, @Nullable String family) {
    if (!stores.contains(item.store())) {
      stores.add(item.store());
    }
    Entry entry = item.entry();
    Access access = entry.access();
    return new @Nullable Object[] {
      item.name(),
      stores.indexOf(item.store()),
      entry.path(),
      Arrays.binarySearch(KINDS, entry.kind()),
      entry.size(),
      entry.modifiedMillis(),
      entry.version(),
      access == null ? -1 : access.mode(),
      access == null ? null : access.group(),
      entry.problem(),
      entry.listed().text(),
      item.selected(),
      role.name(),
      family
    };
  }

  /** Of a row that starts with all the columns of {@code source} or {@code target}. */
  Item item(ResultSet row, int skipped) throws SQLException {
    int mode = row.getInt(skipped + 8);
    return new Item(
        row.getString(skipped + 1),
        new Entry(
            row.getString(skipped + 3),
            KINDS[row.getInt(skipped + 4)],
            row.getLong(skipped + 5),
            row.getLong(skipped + 6),
            row.getString(skipped + 7),
            mode < 0 ? null : new Access(mode, row.getString(skipped + 9)),
            row.getString(skipped + 10),
            new Preserved(row.getString(skipped + 11))),
        stores.get(row.getInt(skipped + 2)),
        row.getBoolean(skipped + 12));
  }

  /** Of a row that has all the columns of {@code source}, after so many others. */
  File file(ResultSet row, int skipped) throws SQLException {
    String content = row.getString(skipped + ROLE_COLUMN + 3);
    return new File(
        item(row, skipped),
        Role.valueOf(row.getString(skipped + ROLE_COLUMN)),
        Fate.valueOf(row.getString(skipped + ROLE_COLUMN + 1)),
        row.getString(skipped + ROLE_COLUMN + 2),
        content == null ? null : Format.valueOf(content));
  }

  private Held held(ResultSet row) throws SQLException {
    return new Held(item(row, 0), Role.valueOf(row.getString(ROLE_COLUMN)));
  }

  @Nullable File source(String name) throws StoreException {
    return tables.first("SELECT * FROM source WHERE name = ?", row -> file(row, 0), name);
  }

  @Nullable Held target(String name) throws StoreException {
    return tables.first("SELECT * FROM target WHERE name = ?", this::held, name);
  }

  /** The source's entries that meet a condition in SQL. */
  TempDatabase.Scan<File> sources(String condition) {
    return tables.scan("SELECT * FROM source WHERE " + condition, "name", row -> file(row, 0));
  }

  TempDatabase.Scan<Held> targets(String condition) {
    return tables.scan("SELECT * FROM target WHERE " + condition, "name", this::held);
  }

  /** The first name in a table that starts so and meets a condition in SQL. */
  @Nullable String firstUnder(String table, String start, String condition) throws StoreException {
    return tables.first(
        "SELECT name FROM " + table + " WHERE name >= ? AND name < ? AND " + condition,
        row -> row.getString(1),
        start,
        start + LAST);
  }

  boolean hasUnder(String table, String start, String condition) throws StoreException {
    return firstUnder(table, start, condition) != null;
  }

  /** The names in a table that differ from this one by a codec's suffix at most. */
  List<String> variants(String table, String name, String condition) throws StoreException {
    Set<String> variants = Codec.variants(name);
    return tables.query(
        "SELECT name FROM "
            + table
            + " WHERE name IN (?"
            + ",?".repeat(variants.size() - 1)
            + ") AND "
            + condition,
        row -> row.getString(1),
        variants.toArray());
  }

  /** Returns false if the file already has a fate. */
  boolean settle(String name, Fate fate) {
    return tables.update(
        "UPDATE source SET fate = ? WHERE name = ? AND fate IN ('OPEN', 'WAITING')",
        fate.name(),
        name);
  }

  /**
   * Reports a source file, whose content is or should be in the merged file of this name. Returns
   * false if it already has an outcome.
   */
  boolean report(
      Action action, Item file, String output, Verification how, @Nullable Checksum content) {
    Outcome outcome =
        Outcome.of(action, file.name(), file.uri(), context.uri(output), file.entry().size());
    return conclude(Fate.MERGED, outcome.verified(how, content));
  }

  /** Fails a source file, unless it already has an outcome. */
  void fail(Item file, Exception failure) {
    StoreException reason = StoreException.explaining(file.uri(), failure);
    conclude(
        Fate.FAILED, Outcome.failure(file.name(), file.uri(), "", file.entry().size(), reason));
  }

  private boolean conclude(Fate fate, Outcome outcome) {
    boolean first = settle(outcome.name(), fate);
    if (first) {
      context.progress().done(outcome.size());
      context.report(outcome);
    }
    return first;
  }

  /**
   * Fails a source file that a writer has open. Its record would be of a part, and once a move has
   * taken the other inputs, the rest could not follow.
   */
  boolean failIfOpen(Item file, long listedNanos) throws StoreException {
    boolean open =
        file.entry().isOpen()
            || context.tasks().isBeingWritten(file.store(), file.entry(), listedNanos);
    if (open) {
      fail(
          file,
          StoreException.changed(file.uri(), "is open for writing. Run again once it is closed."));
    }
    return open;
  }

  void holds(String name, Format content, @Nullable Access access) {
    tables.update(
        "UPDATE source SET content = ?, mode = ?, holder = ? WHERE name = ?",
        content.name(),
        access == null ? -1 : access.mode(),
        access == null ? null : access.group(),
        name);
  }

  void markInTarget(String name, Role role) {
    tables.update(
        "UPDATE target SET role = ? WHERE name = ? AND role <> 'OUTPUT'", role.name(), name);
  }

  @Nullable Item inSource(String name) throws StoreException {
    File file = source(name);
    return file == null ? null : file.item();
  }

  @Nullable Entry inTarget(String directory) throws StoreException {
    Held held = target(directory);
    return held != null
        ? held.item().entry()
        : hasUnder("target", directory, "1") ? Entry.directory(directory, 0, null) : null;
  }

  @Override
  public void close() {
    tables.close();
  }
}
