package dev.barge.core.state;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The {@link Fact}s in one database. A fact that is kept only once has the empty subject. */
public abstract class Facts {
  static final String TABLE =
      "facts (kind TEXT, subject TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, subject))";
  static final String PUT = "REPLACE INTO facts VALUES (?, ?, ?)";
  static final int PAGE_ROWS = 1000;

  final Database database;

  Facts(Database database) {
    this.database = database;
  }

  public <T> @Nullable T get(Fact<T> fact) {
    return get(fact, "");
  }

  public <T> @Nullable T get(Fact<T> fact, String subject) {
    String text =
        database.first(
            "SELECT value FROM facts WHERE kind = ? AND subject = ?",
            row -> Sqlite.text(row, 1),
            fact.kind(),
            subject);
    return text == null ? null : fact.parse().apply(text);
  }

  public boolean has(Fact<?> fact, String subject) {
    return get(fact, subject) != null;
  }

  /** It outlasts a kill once this returns. */
  public <T> void put(Fact<T> fact, String subject, T value) {
    putSoon(fact, subject, value);
    commit();
  }

  /** It is committed within a second, and in its turn. */
  public <T> void putSoon(Fact<T> fact, String subject, T value) {
    database.update(PUT, fact.kind(), subject, fact.format().apply(value));
  }

  /** Gives each subject of a fact, with its value. */
  public <T> void forEach(Fact<T> fact, BiConsumer<String, T> reader) {
    String select =
        "SELECT subject, value FROM facts WHERE kind = ? AND subject %s ? ORDER BY subject LIMIT "
            + PAGE_ROWS;
    Sqlite.Row<Map.Entry<String, String>> pair =
        row -> Map.entry(Sqlite.text(row, 1), Sqlite.text(row, 2));
    List<Map.Entry<String, String>> page =
        database.query(select.formatted(">="), pair, fact.kind(), "");
    while (!page.isEmpty()) {
      for (Map.Entry<String, String> row : page) {
        T value = fact.parse().apply(row.getValue());
        if (value != null) {
          reader.accept(row.getKey(), value);
        }
      }
      page =
          page.size() < PAGE_ROWS
              ? List.of()
              : database.query(
                  select.formatted(">"), pair, fact.kind(), page.get(PAGE_ROWS - 1).getKey());
    }
  }

  public void forget(Fact<?> fact, String subject) {
    database.update("DELETE FROM facts WHERE kind = ? AND subject = ?", fact.kind(), subject);
  }

  public void forgetAll(Fact<?> fact) {
    database.update("DELETE FROM facts WHERE kind = ?", fact.kind());
  }

  /** Makes all that is recorded here so far outlast a kill. */
  public void commit() {
    database.commit();
  }

  /** Whether what is written now will be there for a later run. */
  public boolean remembers() {
    return database.remembers();
  }
}
