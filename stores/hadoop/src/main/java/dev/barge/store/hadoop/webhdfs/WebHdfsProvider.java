package dev.barge.store.hadoop.webhdfs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code webhdfs:} and {@code swebhdfs:} URIs. */
public final class WebHdfsProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("webhdfs", "swebhdfs");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return WebHdfsAdapter.store(location, settings);
  }
}
