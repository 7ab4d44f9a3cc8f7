package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.list.Stores;
import dev.barge.core.state.Database;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.StateDirectory;
import dev.barge.store.Location;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The state of one source and target pair, opened when first needed and held until the job ends.
 */
final class PairState implements AutoCloseable {
  private final PassContext context;
  private @Nullable Opened opened;

  private record Opened(@Nullable Path directory, String name, Ledger ledger) {}

  @SuppressWarnings(
      "FutureReturnValueIgnored") // If SQLite cannot be loaded, opening the ledger says so.
  PairState(PassContext context) {
    this.context = context;
    context.tasks.lookUp(Database::preload);
  }

  Ledger ledger() throws StoreException {
    return open().ledger();
  }

  @Nullable Path directory() throws StoreException {
    return open().directory();
  }

  String name() throws StoreException {
    return open().name();
  }

  private Opened open() throws StoreException {
    if (opened == null) {
      String name = pairName();
      Path directory = context.openState();
      opened =
          new Opened(
              directory, name, Ledger.open(directory, name, context.job.dryRun(), context::notice));
    }
    return opened;
  }

  /** Users' ledgers are found by this name, so what goes into it can never change. */
  private String pairName() throws StoreException {
    Job job = context.job;
    Set<String> sources = new TreeSet<>();
    for (Location source : job.sources()) {
      sources.add(identify(context.sourceStores, source));
    }
    List<String> values = new ArrayList<>(sources);
    values.add(identify(context.targetStores, job.target()));
    values.add(job.into() ? "into" : job.contents() && sources.size() > 1 ? "contents" : "");
    return StateDirectory.digest(values);
  }

  private static String identify(Stores stores, Location location) throws StoreException {
    Store store = stores.open(location);
    return store.identity() + "/" + store.resolve(location.path());
  }

  @Override
  public void close() {
    if (opened != null) {
      opened.ledger().close();
    }
  }
}
