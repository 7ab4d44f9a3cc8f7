package dev.barge.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses the provider for a location, and loads none that cannot be the one. */
public final class Providers {
  /** The system property by which the launcher names the stores that are off the class path. */
  private static final String DIRECTORY_PROPERTY = "barge.stores";

  private static final List<ProviderRegistration> INSTALLED = installed();

  /** Searching the class path is slow, and programs seldom change their context class loader. */
  private static volatile @Nullable Search lastSearch;

  private record Search(ClassLoader loader, List<ProviderRegistration> found) {}

  private Providers() {}

  /** The one that claims the location, or else the one for its scheme. */
  public static StoreProvider of(Location location, Settings settings) throws StoreException {
    StoreProvider wrapper = claimant(location, settings, /* wrapping= */ true);
    return wrapper != null ? wrapper : unwrapped(location, settings);
  }

  /** The same, for a provider that wraps the store. */
  public static StoreProvider unwrapped(Location location, Settings settings)
      throws StoreException {
    StoreProvider claimant = claimant(location, settings, /* wrapping= */ false);
    return claimant != null ? claimant : ofScheme(location.scheme());
  }

  private static @Nullable StoreProvider claimant(
      Location location, Settings settings, boolean wrapping) throws StoreException {
    for (ProviderRegistration registration : all()) {
      if (registration.isFor(location.scheme()) || registration.isFor(settings)) {
        StoreProvider provider = registration.provider();
        if (provider.wrapsOthers() == wrapping && provider.claims(location, settings)) {
          return provider;
        }
      }
    }
    return null;
  }

  /** Fails if no store has the scheme, or will try it. */
  public static StoreProvider ofScheme(String scheme) throws StoreException {
    List<ProviderRegistration> all = all();
    for (ProviderRegistration registration : all) {
      if (registration.isFor(scheme) && registration.provider().schemes().contains(scheme)) {
        return registration.provider();
      }
    }
    for (ProviderRegistration registration : all) {
      if (!scheme.equals(Location.NO_SCHEME) && registration.provider().triesOtherSchemes()) {
        return registration.provider();
      }
    }
    throw unknown(scheme);
  }

  public static StoreException unknown(String scheme) {
    Set<String> known = new TreeSet<>();
    for (ProviderRegistration registration : all()) {
      known.addAll(registration.provider().schemes());
    }
    known.remove(Location.NO_SCHEME);
    return StoreException.invalid(
        scheme + "://",
        "unknown scheme. Use a local path or one of: " + String.join(", ", known) + ".");
  }

  private static List<ProviderRegistration> all() {
    ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), Providers.class.getClassLoader());
    Search search = lastSearch;
    if (search == null || !search.loader().equals(loader)) {
      List<ProviderRegistration> found = new ArrayList<>(ProviderRegistration.onClassPath(loader));
      found.addAll(INSTALLED);
      search = new Search(loader, found);
      lastSearch = search;
    }
    return search.found();
  }

  private static List<ProviderRegistration> installed() {
    String directory = System.getProperty(DIRECTORY_PROPERTY);
    return directory == null ? List.of() : ProviderRegistration.inDirectories(Path.of(directory));
  }
}
