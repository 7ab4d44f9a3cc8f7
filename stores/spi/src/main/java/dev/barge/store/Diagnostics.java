package dev.barge.store;

/** Adds checks of its own to a diagnosis. */
public non-sealed interface Diagnostics extends Ability {

  Probes probes() throws StoreException;

  static Probes probes(Store store) throws StoreException {
    return store.has(Diagnostics.class) ? store.as(Diagnostics.class).probes() : Probes.NONE;
  }
}
