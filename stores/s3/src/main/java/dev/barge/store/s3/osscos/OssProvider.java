package dev.barge.store.s3.osscos;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import dev.barge.store.s3.S3Store;
import java.util.List;

/** Opens {@code oss:} URIs. */
public final class OssProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("oss");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return S3Store.open(new OssService(), location, settings);
  }
}
