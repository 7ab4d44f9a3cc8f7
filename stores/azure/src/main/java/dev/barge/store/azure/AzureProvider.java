package dev.barge.store.azure;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code abfs:}, {@code abfss:}, {@code wasb:} and {@code wasbs:} URIs. */
public final class AzureProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("abfs", "abfss", "wasb", "wasbs");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    AzureSettings own = new AzureSettings(settings, Address.of(location));
    own.check();
    return new AzureStore(new Container(location, own), own);
  }
}
