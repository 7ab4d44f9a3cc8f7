package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.text.Digest;
import dev.barge.store.Location;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state of one source and target pair, while a session holds it. */
final class SessionState implements AutoCloseable {
  final @Nullable Path directory;
  final String name;
  final Ledger ledger;

  /** Where there may be work files that no pass has removed. */
  final Set<Journal.Area> areasToClean = ConcurrentHashMap.newKeySet();

  /** How many passes have begun to write, and have not said what they left. */
  final AtomicInteger unaccounted = new AtomicInteger();

  private SessionState(@Nullable Path directory, String name, Ledger ledger) {
    this.directory = directory;
    this.name = name;
    this.ledger = ledger;
    areasToClean.addAll(ledger.journal().areas());
  }

  static SessionState open(
      PassContext context, Consumer<String> notices, Consumer<StoreException> onFailure)
      throws StoreException {
    String name = nameOf(context);
    Path directory = context.openStateDirectory();
    return new SessionState(
        directory, name, Ledger.open(directory, name, context.job.dryRun(), notices, onFailure));
  }

  /** Users' ledgers are found by this name, so what goes into it can never change. */
  private static String nameOf(PassContext context) throws StoreException {
    JobSpec job = context.job;
    Set<String> sources = new TreeSet<>();
    for (Location source : job.sources()) {
      sources.add(identify(context.sourceStores, source));
    }
    List<String> values = new ArrayList<>(sources);
    values.add(identify(context.targetStores, job.target()));
    values.add(job.into() ? "into" : job.contents() && sources.size() > 1 ? "contents" : "");
    return Digest.of(values);
  }

  private static String identify(Stores stores, Location location) throws StoreException {
    Store store = stores.open(location);
    return store.identity() + "/" + store.resolve(location.path());
  }

  /** Spares the next job its sweep, if nothing can have been left. */
  @Override
  public void close() {
    Journal journal = ledger.journal();
    if (areasToClean.isEmpty() && unaccounted.get() == 0 && !journal.areas().isEmpty()) {
      journal.forgetAreas();
    }
    ledger.close();
  }
}
