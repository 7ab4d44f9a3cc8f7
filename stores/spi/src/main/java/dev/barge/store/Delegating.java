package dev.barge.store;

import java.util.Optional;

/** Lets other processes act as this user, through {@link Settings#accept}. */
public non-sealed interface Delegating extends Ability {

  /**
   * Each call gets new credentials, and all of them end when the store is closed. Empty if the
   * settings are enough.
   */
  Optional<Delegation> delegate() throws StoreException;

  static Optional<Delegation> delegate(Store store) throws StoreException {
    return store.has(Delegating.class) ? store.as(Delegating.class).delegate() : Optional.empty();
  }
}
