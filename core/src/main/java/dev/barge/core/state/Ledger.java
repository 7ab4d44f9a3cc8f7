package dev.barge.core.state;

import dev.barge.core.text.Digest;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of one source and target pair: an index, which is a cache, and a journal, which is not.
 * One session holds it at a time.
 */
public final class Ledger implements AutoCloseable {
  private final FileIndex index;
  private final Journal journal;
  private final Failures failures;
  private final String owner;

  private Ledger(FileIndex index, Journal journal, String owner) {
    this.index = index;
    this.journal = journal;
    this.failures = new Failures(journal.database);
    this.owner = owner;
  }

  /**
   * Opens a ledger, or with no state directory one that remembers nothing.
   *
   * @param notices hears if the index is lost
   * @param onFailure hears if the journal fails later on, after which nothing may be changed
   * @throws StoreException if another job has it, a newer Barge wrote it, or the journal is
   *     unusable
   */
  public static Ledger open(
      @Nullable Path state,
      String name,
      boolean readOnly,
      Consumer<String> notices,
      Consumer<StoreException> onFailure)
      throws StoreException {
    Journal journal = Journal.open(state, name, readOnly, onFailure);
    FileIndex index = null;
    try {
      journal.requireUsable();
      index =
          FileIndex.open(
              state,
              name,
              readOnly,
              journal,
              notice -> {
                notices.accept(notice);
                forgetBaseline(journal);
              });
      if (!index.database.existed()) {
        forgetBaseline(journal);
      } else if (!journal.database.existed() && !journal.has(Journal.TARGET_URI, "")) {
        // The journal was lost, and with it where work files are.
        journal.put(Journal.UNTIDY, "", true);
      }
      if (state != null) {
        LedgerMigration.takeMarks(state, name, journal, /* remove= */ index.remembers());
      }
      journal.database.seal();
      journal.requireUsable();
      String directory = StateDirectory.id(journal.remembers() ? state : null);
      return new Ledger(index, journal, Digest.of(List.of(directory, name)).substring(0, 16));
    } catch (StoreException e) {
      if (index != null) {
        index.database.close();
      }
      journal.database.close();
      throw e;
    }
  }

  /** A pass that looks only at changes needs the index to check that the target is still there. */
  private static void forgetBaseline(Journal journal) {
    String baseline = journal.get(Journal.BASELINE);
    if (baseline != null && !baseline.isEmpty()) {
      journal.forget(Journal.BASELINE, "");
      journal.commit();
    }
  }

  /** A ledger that remembers nothing, and need not be closed. */
  public static Ledger none() throws StoreException {
    return open(null, "", /* readOnly= */ true, notice -> {}, failure -> {});
  }

  /** The same files, for one more pass, which does not close them. */
  public Ledger forPass() {
    return new Ledger(index, journal, owner);
  }

  /** Marks the work files of this ledger's jobs, and of no other machine's or pair's. */
  public String owner() {
    return owner;
  }

  public FileIndex index() {
    return index;
  }

  public Journal journal() {
    return journal;
  }

  public Failures failures() {
    return failures;
  }

  @Override
  public void close() {
    index.database.close();
    journal.database.close();
  }
}
