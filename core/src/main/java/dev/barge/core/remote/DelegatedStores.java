package dev.barge.core.remote;

import dev.barge.core.list.Stores;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.ClientEnvironment;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One side's stores in a worker, which uses them as the client's user. */
final class DelegatedStores implements AutoCloseable {
  private static final long MIN_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long WAIT_AFTER_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Settings settings;
  private final Stores stores;
  private final Retrier retrier;
  private final ClientCalls client;
  private final Map<Location, Store> open = new HashMap<>();
  private final ScheduledExecutorService refreshes =
      Executors.newSingleThreadScheduledExecutor(Threads.named("tokens"));

  private record GetDelegation(Placeholder.OfStore store) implements ClientCall<Delegations.Grant> {
    @Override
    public Delegations.Grant answer(Cluster cluster) throws StoreException {
      return cluster.delegate(store);
    }
  }

  private record GetSetting(boolean ofSource, String name, String detail)
      implements ClientCall<Object> {
    @Override
    public Object answer(Cluster cluster) throws StoreException {
      return cluster.side(ofSource).settings().answerWorker(name, detail);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** Lets one side's settings in a worker query the same side's on the client. */
  static ClientEnvironment.Rpc rpc(boolean ofSource, ClientCalls client) {
    return (name, detail) -> client.ask(new GetSetting(ofSource, name, detail));
  }

  DelegatedStores(Settings settings, TaskGroup tasks, ClientCalls client) {
    this.settings = settings;
    this.stores = new Stores(settings, tasks);
    this.retrier = tasks.retrier();
    this.client = client;
  }

  /** For one thread only. */
  Store open(Placeholder.OfStore placeholder) throws StoreException {
    Store store = open.get(placeholder.location());
    if (store == null) {
      fetchDelegation(placeholder);
      settings.borrowEnvironment();
      Location.Login login = placeholder.location().login();
      if (login != null) {
        settings.secrets().add(login.secret());
      }
      store =
          retrier.callBriefly(
              placeholder.location().toString(), attempt -> stores.open(placeholder.location()));
      if (!store.identity().equals(placeholder.identity())) {
        throw StoreException.invalid(
            placeholder.location().toString(),
            "is %s here, but %s on the client. Name its server in full."
                .formatted(store.identity(), placeholder.identity()));
      }
      open.put(placeholder.location(), store);
    }
    return store;
  }

  private void fetchDelegation(Placeholder.OfStore store) throws StoreException {
    Delegations.Grant grant = client.ask(new GetDelegation(store));
    if (grant.delegation() != null) {
      settings.accept(grant.delegation());
      refreshLater(store, grant.refreshInNanos());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It handles its own failure.
  private void refreshLater(Placeholder.OfStore store, long nanos) {
    refreshes.schedule(
        () -> {
          try {
            fetchDelegation(store);
          } catch (StoreException e) {
            // The tokens in hand last a while yet, and their lapse is reported by name.
            refreshLater(store, WAIT_AFTER_FAILURE_NANOS);
          }
        },
        Math.max(MIN_WAIT_NANOS, nanos),
        TimeUnit.NANOSECONDS);
  }

  /** Does not wait for a store that is slow to close. */
  @Override
  public void close() {
    refreshes.shutdownNow();
    Threads.start("close", stores::close);
  }
}
