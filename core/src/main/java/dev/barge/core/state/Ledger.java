package dev.barge.core.state;

import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is known of one source and target pair. A job holds it alone while it runs. */
public final class Ledger implements AutoCloseable {
  /** Users' ledgers hold these tables. A change needs a new version and a migration. */
  private static final Database.Schema SCHEMA =
      new Database.Schema(
          "ledger",
          1,
          /* exclusive= */ true,
          List.of(
              "facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
              "files (name TEXT PRIMARY KEY, source TEXT NOT NULL, target TEXT NOT NULL, checksum TEXT NOT NULL)",
              "failures (name TEXT PRIMARY KEY, earlier INTEGER NOT NULL)",
              "uploads (path TEXT PRIMARY KEY, size INTEGER NOT NULL, source TEXT NOT NULL, token TEXT NOT NULL)",
              "parts (path TEXT, number INTEGER, length INTEGER NOT NULL, crc32c TEXT NOT NULL, checksum TEXT NOT NULL,"
                  + " token TEXT NOT NULL, verification TEXT NOT NULL, PRIMARY KEY (path, number))",
              "worked_in (directory TEXT PRIMARY KEY, recursive INTEGER NOT NULL)"));

  private static final int PAGE_ROWS = 1000;

  private final Database database;
  private final String owner;
  private final Supplier<String> usualOwner;
  private final LedgerMark untidy;
  private final LedgerMark missed;

  /** Values that a ledger keeps, some of them for each of many subjects. */
  public enum Fact {
    TARGET_URI,
    TARGET_IDENTITY,
    /** A source that an unfinished move may have taken away. */
    MOVED,
    /** A source in whose directory an unfinished move may have left nothing that it matches. */
    EMPTIED,
    /** Filters with which a job began, and has not yet tried every file. */
    UNFINISHED,
    /** For a file that is still to be replaced: the version that was backed up, and where. */
    BACKED_UP,
    /** The snapshot of the source that the target holds. Empty once a job has read none. */
    SNAPSHOT,
    /** A name at which the target may not hold that snapshot yet. */
    SNAPSHOT_PENDING,
    /** For a file that was open in that snapshot: the size that it was listed with. */
    SNAPSHOT_OPEN,
    /** The hidden directory in which the target is being built. */
    STAGING,
    /** The hidden directory that an unfinished job has renamed to the target, or was about to. */
    PUBLISHING,
    /** For a copy that may be appended to: two checksums, and the version that they are of. */
    SUMS,
    /** An exclude with which a mirror has been allowed to delete. */
    EXCLUDE,
    /**
     * For a filter: the files and bytes that mirrors have added since one was allowed to delete.
     */
    ADDED,
    /** For a copy that a mirror did not delete: the name that its source may have been given. */
    RENAMED,
    /** For a merge record: its version, a checksum and its text, so that it is read only once. */
    MERGE_RECORD,
    /** A lock in the target that a job has not removed. */
    LOCK
  }

  /** A target directory that may hold work files. */
  public record Area(String directory, boolean recursive) {}

  private Ledger(
      Database database,
      String owner,
      Supplier<String> usualOwner,
      LedgerMark untidy,
      LedgerMark missed) {
    this.database = database;
    this.owner = owner;
    this.usualOwner = usualOwner;
    this.untidy = untidy;
    this.missed = missed;
  }

  /**
   * Opens a ledger, or with no state directory one that remembers nothing.
   *
   * @throws StoreException if another job has it, or a newer Barge wrote it
   */
  public static Ledger open(
      @Nullable Path state, String name, boolean readOnly, Consumer<String> notices)
      throws StoreException {
    Path file = state == null ? null : state.resolve(StateDirectory.LEDGERS).resolve(name + ".db");
    Database database = Database.open(file, SCHEMA, readOnly, notices);
    Path writable = database.remembers() ? state : null;
    return new Ledger(
        database,
        ownerIn(writable, name),
        () -> ownerIn(state, name),
        new LedgerMark(writable, StateDirectory.UNTIDY, name),
        new LedgerMark(readOnly ? null : state, StateDirectory.MISSED, name));
  }

  private static String ownerIn(@Nullable Path state, String name) {
    return StateDirectory.digest(List.of(StateDirectory.id(state), name)).substring(0, 16);
  }

  /** A ledger that remembers nothing. */
  public static Ledger none() throws StoreException {
    return open(null, "", /* readOnly= */ true, notice -> {});
  }

  /** Marks the work files of this ledger's jobs, and of no other machine's or pair's. */
  public String owner() {
    return owner;
  }

  /** The owner of the jobs that could open this ledger, even if this one could not. */
  public String usualOwner() {
    return usualOwner.get();
  }

  public FileIndex files() {
    return new FileIndex(database);
  }

  public UploadTable uploads() {
    return new UploadTable(database);
  }

  public @Nullable String fact(Fact fact) {
    return fact(fact, "");
  }

  public @Nullable String fact(Fact fact, String subject) {
    List<String> values =
        database.query(
            "SELECT value FROM facts WHERE name = ?",
            row -> Database.text(row, 1),
            key(fact, subject));
    return values.isEmpty() ? null : values.get(0);
  }

  public void set(Fact fact, String subject, String value) {
    setSoon(fact, subject, value);
    database.commit();
  }

  /** Like {@link #set}, but committed within a second, and in its turn. */
  public void setSoon(Fact fact, String subject, String value) {
    database.update("REPLACE INTO facts VALUES (?, ?)", key(fact, subject), value);
  }

  /** Gives each subject of a fact, with its value. */
  public void forEach(Fact fact, BiConsumer<String, String> reader) {
    String start = key(fact, "");
    for (String after = fact.name(); ; ) {
      // '!' follows the space.
      List<Map.Entry<String, String>> page =
          database.query(
              "SELECT name, value FROM facts WHERE name > ? AND name < ? ORDER BY name LIMIT "
                  + PAGE_ROWS,
              row -> Map.entry(Database.text(row, 1), Database.text(row, 2)),
              after,
              fact.name() + "!");
      page.stream()
          .filter(row -> row.getKey().startsWith(start))
          .forEach(row -> reader.accept(row.getKey().substring(start.length()), row.getValue()));
      if (page.size() < PAGE_ROWS) {
        return;
      }
      after = page.get(PAGE_ROWS - 1).getKey();
    }
  }

  public void forget(Fact fact, String subject) {
    database.update("DELETE FROM facts WHERE name = ?", key(fact, subject));
  }

  public void forgetAll(Fact fact) {
    database.update("DELETE FROM facts WHERE name GLOB ?", fact.name() + " *");
  }

  private static String key(Fact fact, String subject) {
    return fact.name() + " " + subject;
  }

  /** Makes what is recorded so far outlast a kill. */
  public void commit() {
    database.commit();
  }

  public boolean hasFailures() {
    return !failures(1).isEmpty();
  }

  /** Up to so many of the names that jobs failed on, and that none has put right since. */
  public List<String> failures(int most) {
    return database.query("SELECT name FROM failures LIMIT ?", row -> Database.text(row, 1), most);
  }

  /** Keeps an earlier job's failure on this name, if there is one. */
  public void stillFails(String name) {
    database.update("UPDATE failures SET earlier = 0 WHERE name = ?", name);
  }

  public void failed(String name) {
    if (!name.isEmpty()) {
      database.update("REPLACE INTO failures VALUES (?, 0)", name);
    }
  }

  /** Whether this job has failed on the name, or on a directory above it. */
  public boolean hasFailedOn(String name) {
    return !name.isEmpty()
        && (!database
                .query("SELECT 1 FROM failures WHERE name = ? AND NOT earlier", row -> true, name)
                .isEmpty()
            || hasFailedOn(Names.parent(name)));
  }

  /** Starts a job: from here on, what is already recorded as failed is an earlier job's. */
  public void begin(List<Area> areas) {
    database.update("UPDATE failures SET earlier = 1");
    workIn(areas);
  }

  /** Call it before a work file can appear there. */
  public void workIn(List<Area> areas) {
    for (Area area : areas) {
      untidy.set();
      database.update(
          "INSERT INTO worked_in VALUES (?, ?) ON CONFLICT DO UPDATE SET recursive = max(recursive, excluded.recursive)",
          area.directory(),
          area.recursive());
    }
    database.commit();
  }

  /** Drops the earlier failures that this job has gone over without failing again. */
  public void forgetFailures(Predicate<String> goneOver) {
    List<String> page = earlierFailures("");
    while (!page.isEmpty()) {
      page.stream()
          .filter(goneOver)
          .forEach(name -> database.update("DELETE FROM failures WHERE name = ?", name));
      page = page.size() < PAGE_ROWS ? List.of() : earlierFailures(page.get(PAGE_ROWS - 1));
    }
  }

  private List<String> earlierFailures(String after) {
    return database.query(
        "SELECT name FROM failures WHERE earlier AND name > ? ORDER BY name LIMIT " + PAGE_ROWS,
        row -> Database.text(row, 1),
        after);
  }

  /** Where jobs that did not end tidily have worked. */
  public List<Area> areas() {
    return database.query(
        "SELECT directory, recursive FROM worked_in",
        row -> new Area(Database.text(row, 1), row.getBoolean(2)));
  }

  public void forgetAreas() {
    database.update("DELETE FROM worked_in");
    untidy.clear();
  }

  /** Whether earlier jobs may have left work files, be it that {@link #areas} has lost them. */
  public boolean mayHaveLeftovers() {
    return untidy.isSet();
  }

  /** Call it once a job has set what the target is to hold, and before it changes the target. */
  public void noteWhetherMissed() {
    if (database.remembers()) {
      missed.clear();
    } else {
      missed.set();
    }
  }

  /** Whether the last job changed the target while this could not be written. */
  public boolean missedLastJob() {
    return missed.isSet();
  }

  @Override
  public void close() {
    database.close();
  }
}
