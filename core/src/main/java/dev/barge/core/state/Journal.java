package dev.barge.core.state;

import dev.barge.core.text.Digest;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a pair's jobs have begun and not finished: failures, uploads, work files and intents. It
 * cannot be rebuilt from the stores, so a job stops if it cannot be read or written.
 */
public final class Journal extends Facts {
  /** Users' journals hold these tables. A change needs a new version and a migration. */
  private static final Database.Schema SCHEMA =
      new Database.Schema(
          "journal",
          1,
          Database.Use.RECORD,
          List.of(
              Facts.TABLE,
              "failures (name TEXT PRIMARY KEY, walk INTEGER NOT NULL)",
              "uploads (path TEXT PRIMARY KEY, size INTEGER NOT NULL, source TEXT NOT NULL, token TEXT NOT NULL)",
              "parts (path TEXT, number INTEGER, length INTEGER NOT NULL, crc32c TEXT NOT NULL, checksum TEXT NOT NULL,"
                  + " token TEXT NOT NULL, verification TEXT NOT NULL, PRIMARY KEY (path, number))",
              "worked_in (directory TEXT PRIMARY KEY, recursive INTEGER NOT NULL)"),
          Database.Migration.NONE);

  public static final Fact<String> TARGET_URI = Fact.text("TARGET_URI");
  public static final Fact<String> TARGET_IDENTITY = Fact.text("TARGET_IDENTITY");

  /** The snapshot that the target is known to hold. Empty after a pass with no snapshot. */
  public static final Fact<String> BASELINE = Fact.text("SNAPSHOT");

  /** Work files may be wherever the pair's jobs write, though no area says so. */
  public static final Fact<Boolean> UNTIDY = Fact.flag("UNTIDY");

  /** A target directory that may hold work files. */
  public record Area(String directory, boolean recursive) {}

  private final AtomicReference<@Nullable StoreException> failure;

  private Journal(Database database, AtomicReference<@Nullable StoreException> failure) {
    super(database);
    this.failure = failure;
  }

  /** {@code onFailure} hears if it cannot be used, now or later on. */
  static Journal open(
      @Nullable Path state, String name, boolean readOnly, Consumer<StoreException> onFailure)
      throws StoreException {
    Path file =
        state == null ? null : state.resolve(StateDirectory.JOURNALS).resolve(name + ".journal");
    AtomicReference<@Nullable StoreException> failure = new AtomicReference<>();
    Database database =
        Database.open(
            file,
            SCHEMA,
            readOnly,
            cause -> {
              StoreException reason =
                  StoreException.failed(
                      String.valueOf(file),
                      "the journal of this source and target cannot be used ("
                          + cause
                          + "). Mend the cause and run again."
                          + " If it is damaged, move it away: finished files stay, but unfinished uploads are then left for you to remove.");
              failure.set(reason);
              onFailure.accept(reason);
            });
    return new Journal(database, failure);
  }

  void requireUsable() throws StoreException {
    StoreException reason = failure.get();
    if (reason != null) {
      throw reason;
    }
  }

  /** The subject of a fact that is kept for each filter. */
  public static String subjectOf(Map<String, List<String>> rules) {
    return Digest.of(List.of(rules.toString()));
  }

  /** Forgets a filter's fact. One with no rules takes in every other. */
  public void forgetWithin(Fact<?> fact, Map<String, List<String>> rules) {
    if (rules.isEmpty()) {
      forgetAll(fact);
    } else {
      forget(fact, subjectOf(rules));
    }
  }

  public UploadTable uploads() {
    return new UploadTable(database);
  }

  /** Call it before a work file can appear there. */
  public void workIn(List<Area> areas) {
    for (Area area : areas) {
      database.update(
          "INSERT INTO worked_in VALUES (?, ?) ON CONFLICT DO UPDATE SET recursive = max(recursive, excluded.recursive)",
          area.directory(),
          area.recursive());
    }
    commit();
  }

  /** Where jobs that did not end tidily have worked. */
  public List<Area> areas() {
    return database.query(
        "SELECT directory, recursive FROM worked_in",
        row -> new Area(Sqlite.text(row, 1), row.getBoolean(2)));
  }

  public void forgetAreas() {
    database.update("DELETE FROM worked_in");
    forget(UNTIDY, "");
  }
}
