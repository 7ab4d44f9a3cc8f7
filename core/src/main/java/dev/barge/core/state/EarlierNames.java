package dev.barge.core.state;

import java.util.List;

/**
 * Finds the names under which a version of a source file was copied. The index is a temporary table
 * on disk, which is made when first needed and is no part of the ledger's format.
 */
public final class EarlierNames {
  private static final int MAX_COPIES = 4;
  private static final String FILL =
      "INSERT OR IGNORE INTO earlier SELECT * FROM files WHERE transform = '' AND ";

  private final Database database;
  private final List<String> trees;
  private boolean indexed;
  private volatile boolean anyTaken;

  EarlierNames(Database database, List<String> trees) {
    this.database = database;
    this.trees = trees;
  }

  private synchronized void index() {
    if (indexed) {
      return;
    }
    indexed = true;
    // An earlier pass of the session may have made them.
    database.update("DROP TABLE IF EXISTS temp.earlier");
    database.update("DROP TABLE IF EXISTS temp.taken");
    database.update(
        "CREATE TEMP TABLE earlier (name, source, transform, target, checksum, attributes, status, carried, PRIMARY KEY (source, name)) WITHOUT ROWID");
    database.update("CREATE TEMP TABLE taken (name PRIMARY KEY) WITHOUT ROWID");
    for (String tree : trees) {
      if (tree.isEmpty()) {
        database.update(FILL + "1");
      } else {
        // '0' follows the slash.
        database.update(FILL + "name = ?", tree);
        database.update(FILL + "name > ? AND name < ?", tree + "/", tree + "0");
      }
    }
  }

  public List<FileIndex.Named> of(String sourceVersion) {
    index();
    return !database.remembers()
        ? List.of()
        : database.query(
            FileIndex.SELECT + "earlier WHERE source = ? LIMIT " + MAX_COPIES,
            FileIndex::read,
            sourceVersion);
  }

  /** Notes that the job has renamed the copy of this name. */
  public void take(String name) {
    anyTaken = true;
    database.update("REPLACE INTO taken VALUES (?)", name);
  }

  public boolean isTaken(String name) {
    return anyTaken && database.exists("taken WHERE name = ?", name);
  }
}
