package dev.barge.store.hadoop.har;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code har:} URIs, and with {@code --unpack-har} wraps the store of any source. */
public final class HarProvider implements StoreProvider {
  private static final String SCHEME = "har";

  @Override
  public List<String> schemes() {
    return List.of(SCHEME);
  }

  @Override
  public boolean wrapsOthers() {
    return true;
  }

  @Override
  public boolean claims(Location location, Settings settings) {
    return "true".equals(settings.overrides().get(Settings.UNPACK_HAR));
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return location.scheme().equals(SCHEME)
        ? HarStore.ofArchives(location, settings)
        : HarStore.unpacking(location, settings);
  }
}
