package dev.barge.store.local;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.nio.file.Path;
import java.util.List;

/** Opens plain paths and {@code file:} URIs. */
public final class LocalProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of(Location.NO_SCHEME, "file");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    if (!location.authority().isEmpty() && !location.authority().equals("localhost")) {
      throw StoreException.invalid(
          location.toString(), "a file URI has three slashes, as in file:///data.");
    }
    boolean plain = location.scheme().equals(Location.NO_SCHEME);
    return new LocalStore(Path.of(plain ? "" : "/").toAbsolutePath());
  }
}
