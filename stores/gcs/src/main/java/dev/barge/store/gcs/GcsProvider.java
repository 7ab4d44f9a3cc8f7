package dev.barge.store.gcs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code gs:} URIs. */
public final class GcsProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("gs");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    GcsSettings own = new GcsSettings(settings);
    own.check();
    return new GcsStore(new Bucket(location, own), settings);
  }
}
