package dev.barge.core.remote;

import dev.barge.core.runtime.Retrier;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The client's delegations: one for each store, shared by all workers until renewed. */
final class Delegations {
  private final Retrier retrier;
  private final Map<Key, Issued> issued = new HashMap<>();

  /**
   * A store's delegation, if it needs one.
   *
   * @param refreshInNanos how long until there is a newer one
   */
  record Grant(@Nullable Delegation delegation, long refreshInNanos) implements Serializable {}

  private record Key(boolean ofSource, String identity) {}

  private record Issued(@Nullable Delegation delegation, long nanos) {
    long nanosLeft() {
      return delegation == null
          ? Long.MAX_VALUE
          : nanos + delegation.refreshAfter().toNanos() - System.nanoTime();
    }
  }

  Delegations(Retrier retrier) {
    this.retrier = retrier;
  }

  synchronized Grant delegate(boolean ofSource, Store store) throws StoreException {
    Key key = new Key(ofSource, store.identity());
    Issued latest = issued.get(key);
    if (latest == null || latest.nanosLeft() <= 0) {
      long now = System.nanoTime();
      latest =
          new Issued(
              retrier.call(store.uri(""), attempt -> Delegating.delegate(store)).orElse(null), now);
      issued.put(key, latest);
    }
    return new Grant(latest.delegation(), latest.nanosLeft());
  }
}
