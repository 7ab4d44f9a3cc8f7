package dev.barge.testkit.memory;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens the URIs of {@link MemorySite}s. */
public final class MemoryStoreProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of(MemorySite.SCHEME);
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    MemorySite site = MemorySite.at(location.authority());
    if (site == null) {
      throw StoreException.invalid(location.toString(), "is in no open site of this process.");
    }
    return site.store(settings.gate());
  }
}
