package dev.barge.store;

/** A store that looks different from some locations, such as those with a query. */
public non-sealed interface Views extends Ability {

  /** The view shares this store's life. */
  Store seenFrom(Location location) throws StoreException;

  static Store seenFrom(Store store, Location location) throws StoreException {
    return store.has(Views.class) ? store.as(Views.class).seenFrom(location) : store;
  }
}
