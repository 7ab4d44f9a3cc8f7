package dev.barge.acceptance.engines;

import dev.barge.store.Ability;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.NewFile;
import dev.barge.store.Providers;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The disk of a worker that has its own files where the client has its target. As a proxy it is of
 * no class of Barge's, like a store that a user has added.
 */
public final class UnsharedDisk implements StoreProvider {
  static final String SETTING = "fs.test.unshared";

  /** Where the client has a directory of this name, a worker has the other. */
  static final String OF_CLIENT = "on-the-client/";

  static final String OF_WORKER = "on-the-worker/";

  @Override
  public List<String> schemes() {
    return List.of();
  }

  @Override
  public boolean claims(Location location, Settings settings) {
    return settings.client().isRemote() && location.scheme().equals(Location.NO_SCHEME);
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    Store disk = Providers.ofScheme(Location.NO_SCHEME).open(location, settings);
    return (Store)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            interfacesOf(disk),
            (proxy, method, given) -> {
              Object[] arguments =
                  given == null
                      ? null
                      : Arrays.stream(given).map(one -> moved(one, OF_CLIENT, OF_WORKER)).toArray();
              try {
                Object result = method.invoke(disk, arguments);
                return disk.equals(result) ? proxy : moved(result, OF_WORKER, OF_CLIENT);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static Class<?>[] interfacesOf(Store store) {
    return Stream.concat(Stream.of(Store.class), Stream.of(Ability.class.getPermittedSubclasses()))
        .filter(type -> type.isInstance(store))
        .toArray(Class<?>[]::new);
  }

  private static Object moved(Object value, String from, String to) {
    if (value instanceof Entry entry) {
      return entry.at(entry.path().replace(from, to));
    }
    if (value instanceof NewFile file) {
      return new NewFile(
          file.path().replace(from, to),
          file.size(),
          file.attributes(),
          file.owner(),
          file.durable(),
          file.precondition());
    }
    return value instanceof String text ? text.replace(from, to) : value;
  }
}
