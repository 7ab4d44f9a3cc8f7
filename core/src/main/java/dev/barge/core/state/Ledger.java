package dev.barge.core.state;

import dev.barge.core.text.Digest;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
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
    AtomicReference<@Nullable Journal> opened = new AtomicReference<>();
    FileIndex index =
        FileIndex.open(
            state,
            name,
            readOnly,
            notice -> {
              notices.accept(notice);
              forgetBaseline(opened.get());
            });
    try {
      Journal journal = Journal.open(state, name, readOnly, onFailure);
      opened.set(journal);
      if (!index.database.existed()) {
        forgetBaseline(journal);
      }
      Path writable = journal.remembers() ? state : null;
      if (writable != null && !journal.database.existed()) {
        LedgerMigration.takeMarks(writable, name, journal);
      }
      return new Ledger(
          index, journal, Digest.of(List.of(StateDirectory.id(writable), name)).substring(0, 16));
    } catch (StoreException e) {
      index.database.close();
      throw e;
    }
  }

  /** A pass that looks only at changes needs the index to check that the target is still there. */
  private static void forgetBaseline(@Nullable Journal journal) {
    if (journal != null) {
      journal.forget(Journal.BASELINE, "");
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
