package dev.barge.core.pass;

import dev.barge.core.list.Lister;
import dev.barge.core.list.Stores;
import dev.barge.core.lock.Locks;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.write.Destination;
import dev.barge.core.write.Leftovers;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.nio.file.Path;

/** Gives up what the jobs of one ledger left unfinished. */
public final class AbandonedJob {
  private AbandonedJob() {}

  /**
   * Removes their unfinished uploads, work files and unpublished tree, and returns how many there
   * were. Finished files and what the ledger knows of them stay.
   *
   * @param ledgerName as the listener was told at their start
   * @param settings must lead to the same target as those of the jobs
   * @throws StoreException if one of the jobs is running, or something cannot be removed
   */
  public static long abandon(
      Path stateDirectory, String ledgerName, Settings settings, Tuning tuning)
      throws StoreException {
    try (TaskGroup tasks = new TaskGroup(tuning);
        Ledger ledger =
            Ledger.open(
                stateDirectory, ledgerName, /* readOnly= */ false, notice -> {}, tasks::abort);
        Stores stores = new Stores(settings, tasks)) {
      Journal journal = ledger.journal();
      String uri = journal.get(Journal.TARGET_URI);
      if (uri == null) {
        throw StoreException.invalid(
            "the job", "has lost its ledger, so what it left cannot be told from others' work.");
      }
      Store store = stores.open(Location.parse(uri, settings.secrets()));
      String identity = journal.get(Journal.TARGET_IDENTITY);
      if (!store.identity().equals(identity)) {
        throw StoreException.invalid(
            uri,
            "was %s for the job, and is %s now. Give the settings that the job had."
                .formatted(identity, store.identity()));
      }
      Destination destination =
          new Destination(
              tasks, store, new Progress(), ledger.journal().uploads(), ledger.owner(), false);
      Lister lister = new Lister(tasks);
      Leftovers leftovers = new Leftovers(destination, lister);
      leftovers.removeUploads(path -> true);
      long locks =
          new Locks(tasks, lister, store, ledger, settings, notice -> {}).removeLeftovers();
      long staged = Features.discardUncommitted(destination, lister, ledger);
      leftovers.removeWorkFiles(journal.areas());
      journal.forgetAreas();
      MovedSources.forget(journal);
      journal.commit();
      if (tasks.isCancelled()) {
        throw tasks.causeOf(Threads.cancelled());
      }
      return leftovers.removed() + locks + staged;
    }
  }
}
