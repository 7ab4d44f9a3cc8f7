package dev.barge.store.s3.osscos;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import dev.barge.store.s3.S3Store;
import java.util.List;

/** Opens {@code cosn:} and {@code cos:} URIs. */
public final class CosProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("cosn", "cos");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return S3Store.open(new CosService(), location, settings);
  }
}
