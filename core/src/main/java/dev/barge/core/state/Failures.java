package dev.barge.core.state;

import dev.barge.store.Names;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** The names that a pair's jobs failed on and have not put right, as one pass sees them. */
public final class Failures {
  private final Database database;

  /** Tells the failures of the present walk from earlier ones. */
  private volatile long walk;

  Failures(Database database) {
    this.database = database;
    startOver();
  }

  /** From here on, what is already on record is an earlier walk's. */
  public void startOver() {
    walk = ThreadLocalRandom.current().nextLong() | 1;
  }

  public List<String> first(int most) {
    return database.query("SELECT name FROM failures LIMIT ?", row -> Sqlite.text(row, 1), most);
  }

  public void add(String name) {
    if (!name.isEmpty()) {
      database.update("REPLACE INTO failures VALUES (?, ?)", name, walk);
    }
  }

  /** Keeps an earlier failure on this name, if there is one. */
  public void keep(String name) {
    database.update("UPDATE failures SET walk = ? WHERE name = ?", walk, name);
  }

  /** Whether this walk has failed on the name, or on a directory above it. */
  public boolean cover(String name) {
    return !name.isEmpty()
        && (database.exists("failures WHERE name = ? AND walk = ?", name, walk)
            || cover(Names.parent(name)));
  }

  /** Drops the earlier failures that this walk has gone over without failing again. */
  public void forgetEarlier(Predicate<String> goneOver) {
    List<String> page = earlier("");
    while (!page.isEmpty()) {
      page.stream()
          .filter(goneOver)
          .forEach(name -> database.update("DELETE FROM failures WHERE name = ?", name));
      page = page.size() < Facts.PAGE_ROWS ? List.of() : earlier(page.get(Facts.PAGE_ROWS - 1));
    }
  }

  private List<String> earlier(String after) {
    return database.query(
        "SELECT name FROM failures WHERE walk <> ? AND name > ? ORDER BY name LIMIT "
            + Facts.PAGE_ROWS,
        row -> Sqlite.text(row, 1),
        walk,
        after);
  }
}
