package dev.barge.store;

import java.util.List;

/** A store that shows files which really lie in other stores. */
public non-sealed interface Mounts extends Ability {

  /**
   * Where what is at and below a path really is. It names each file system that is mounted there,
   * since the way up from a mount point does not show what lies around the mounted files.
   */
  List<Store.Place> realPlaces(String path) throws StoreException;

  static List<Store.Place> realPlaces(Store store, String path) throws StoreException {
    return store.has(Mounts.class)
        ? store.as(Mounts.class).realPlaces(path)
        : List.of(new Store.Place(store, path));
  }
}
