package dev.barge.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceConfigurationError;
import org.jspecify.annotations.Nullable;

/**
 * A line of a services file, as {@link StoreProvider} describes it. {@link java.util.ServiceLoader}
 * would load every provider's class to tell of any.
 */
final class ProviderRegistration {
  private static final String SERVICES = "META-INF/services/" + StoreProvider.class.getName();
  private static final String ONLY_FOR = "only for ";

  private final String className;
  private final ClassLoader loader;

  /** Empty if the provider is for every location. */
  private final List<String> triggers;

  private @Nullable StoreProvider provider;

  private ProviderRegistration(String className, ClassLoader loader, List<String> triggers) {
    this.className = className;
    this.loader = loader;
    this.triggers = triggers;
  }

  static List<ProviderRegistration> onClassPath(ClassLoader loader) {
    List<ProviderRegistration> all = new ArrayList<>();
    try {
      for (URL file : Collections.list(loader.getResources(SERVICES))) {
        try (InputStream in = file.openStream()) {
          all.addAll(parse(new String(in.readAllBytes(), UTF_8), loader));
        }
      }
    } catch (IOException e) {
      throw new ServiceConfigurationError("Cannot read " + SERVICES, e);
    }
    return all;
  }

  /**
   * The stores that each have a directory of jars, with a copy of their services file. No jar is
   * opened until its provider is wanted, whereas those on the class path all are at every start.
   */
  static List<ProviderRegistration> inDirectories(Path parent) {
    List<ProviderRegistration> all = new ArrayList<>();
    try (DirectoryStream<Path> stores = Files.newDirectoryStream(parent)) {
      for (Path store : stores) {
        Path services = store.resolve(StoreProvider.class.getName());
        if (Files.exists(services)) {
          all.addAll(parse(Files.readString(services), loaderOf(store)));
        }
      }
    } catch (IOException e) {
      throw new ServiceConfigurationError("Cannot read the stores in " + parent, e);
    }
    return all;
  }

  private static ClassLoader loaderOf(Path directory) throws IOException {
    List<URL> jars = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        if (file.toString().endsWith(".jar")) {
          jars.add(file.toUri().toURL());
        }
      }
    }
    return new URLClassLoader(
        jars.toArray(new URL[0]), ProviderRegistration.class.getClassLoader());
  }

  private static List<ProviderRegistration> parse(String text, ClassLoader loader) {
    List<ProviderRegistration> all = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      String[] halves = line.split("#", 2);
      String comment = halves.length < 2 ? "" : halves[1].strip();
      List<String> triggers =
          comment.startsWith(ONLY_FOR)
              ? List.of(comment.substring(ONLY_FOR.length()).split(" ", -1))
              : List.of();
      if (!halves[0].isBlank()) {
        all.add(new ProviderRegistration(halves[0].strip(), loader, triggers));
      }
    }
    return all;
  }

  boolean isFor(String scheme) {
    return triggers.isEmpty()
        || triggers.contains(scheme.equals(Location.NO_SCHEME) ? "file:" : scheme + ":");
  }

  boolean isFor(Settings settings) {
    return !Collections.disjoint(settings.overrides().keySet(), triggers);
  }

  synchronized StoreProvider provider() {
    if (provider == null) {
      try {
        provider =
            loader
                .loadClass(className)
                .asSubclass(StoreProvider.class)
                .getConstructor()
                .newInstance();
      } catch (ReflectiveOperationException | ClassCastException e) {
        throw new ServiceConfigurationError("Cannot load the store provider " + className, e);
      }
    }
    return provider;
  }
}
