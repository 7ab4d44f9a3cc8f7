package dev.barge.store.web;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code http:} and {@code https:} URLs. */
public final class WebProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("http", "https");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return WebStore.open(location, settings);
  }
}
