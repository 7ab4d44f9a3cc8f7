package dev.barge.store;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The machine on which the user started the job, with its files, programs and roles. A store takes
 * all that it needs of them through this, so that it opens the same way on a worker, whose own
 * machine is never looked at. A worker can ask only for what the client's stores have offered.
 *
 * <p>Answers cross the network, so they consist of the JDK's strings, numbers, lists, maps and byte
 * arrays. They are never null.
 */
public final class ClientEnvironment {
  private final @Nullable Rpc rpc;
  private final Map<String, Query<?>> offered = new ConcurrentHashMap<>();

  /** A worker's way to the client, where it leads to {@link Settings#answerWorker}. */
  public interface Rpc {
    Object ask(String name, String detail) throws StoreException;
  }

  /** Finds something out, given a detail that it must not trust. */
  public interface Query<T> {
    T ask(String detail) throws StoreException;
  }

  ClientEnvironment(@Nullable Rpc rpc) {
    this.rpc = rpc;
  }

  /** Whether this process is a worker. */
  public boolean isRemote() {
    return rpc != null;
  }

  /** Finds a fact now, on the client. Workers get that same answer, whenever they start. */
  public <T> T resolveOnce(String name, StoreCall<T> lookup) throws StoreException {
    if (isRemote()) {
      return this.<T>query(name).ask("");
    }
    T found = lookup.run();
    offer(name, unused -> found);
    return found;
  }

  /** Has the client answer workers anew each time, on any thread. Call it as the store opens. */
  public void offer(String name, Query<?> query) {
    offered.put(name, query);
  }

  /** A worker's way to what the client offers under this name. */
  @SuppressWarnings("unchecked") // The same code made the offer.
  public <T> Query<T> query(String name) {
    return detail -> (T) Objects.requireNonNull(rpc).ask(name, detail);
  }

  Object answer(String name, String detail) throws StoreException {
    Query<?> query = offered.get(name);
    if (query == null) {
      throw notGiven(name);
    }
    return query.ask(detail);
  }

  static StoreException notGiven(String name) {
    return StoreException.invalid(
        name, "is not given to workers, since none of the client's stores uses it.");
  }
}
