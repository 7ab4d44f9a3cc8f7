package dev.barge.store;

import java.util.List;

/** Opens the stores of one protocol. Found by {@link ServiceLoader}, so keep it light to load. */
public interface StoreProvider {
  List<String> schemes();

  Store open(Location location, Settings settings) throws StoreException;
}
