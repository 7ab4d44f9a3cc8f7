package dev.barge.store.s3.aws;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import dev.barge.store.s3.S3Store;
import java.util.List;

/** Opens {@code s3:}, {@code s3a:} and {@code s3n:} URIs. */
public final class S3Provider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("s3", "s3a", "s3n");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return S3Store.open(new AmazonService(), location, settings);
  }
}
