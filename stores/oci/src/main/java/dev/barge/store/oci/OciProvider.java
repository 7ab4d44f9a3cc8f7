package dev.barge.store.oci;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code oci:} and {@code oraclebmc:} URIs. */
public final class OciProvider implements StoreProvider {
  private static final List<String> TIERS = List.of("Standard", "InfrequentAccess", "Archive");

  @Override
  public List<String> schemes() {
    return List.of("oci", "oraclebmc");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    OciSettings own = new OciSettings(settings, BucketName.of(location));
    own.check();
    String tier = own.storageClass("storage.tier", TIERS);
    return new OciStore(new Bucket(location, own), tier, settings);
  }
}
