package dev.barge.store.hadoop.fs;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;

/** The user's jars: those of {@code --libjars}, then Hadoop's class path. */
final class LibraryJars {
  /** Kept for good and shared by both sides, since a native library loads in only one loader. */
  private static final Map<List<Path>, ClassLoader> LOADERS = new HashMap<>();

  private LibraryJars() {}

  /** Barge's own Hadoop comes first, so the class path may hold another. */
  static ClassLoader loader(Settings settings) throws StoreException {
    if (settings.client().isRemote()) {
      return loader(WorkerJars.fetch(settings.client()));
    }
    Set<Path> jars = new LinkedHashSet<>();
    Settings.Value named = settings.find(List.of(Settings.LIBJARS));
    for (String item : named == null ? new String[0] : named.text().split(",", -1)) {
      if (!item.isBlank()) {
        jars.addAll(required(item.strip()));
      }
    }
    String classPath = Objects.toString(settings.environment("HADOOP_CLASSPATH"), "");
    for (String item : classPath.split(Pattern.quote(File.pathSeparator), -1)) {
      // As on any class path, what is not there is passed over.
      if (!item.isEmpty()) {
        jars.addAll(expand(item));
      }
    }
    WorkerJars.offer(List.copyOf(jars), settings.client());
    return loader(List.copyOf(jars));
  }

  private static List<Path> required(String item) throws StoreException {
    Location location = Location.parse(item, new Secrets());
    if (!location.scheme().equals(Location.NO_SCHEME) && !location.scheme().equals("file")) {
      throw StoreException.invalid("--libjars", "takes local files, not " + location + ".");
    }
    List<Path> found = expand(location.scheme().equals("file") ? "/" + location.path() : item);
    if (found.isEmpty()) {
      throw StoreException.invalid(
          item, "no such jar. Give --libjars jars or 'DIR/*', with commas between them.");
    }
    List<Path> all = new ArrayList<>();
    for (Path path : found) {
      all.add(path);
      if (Files.isDirectory(path)) {
        all.addAll(expand(path + "/*"));
      } else {
        requireJar(path);
      }
    }
    return all;
  }

  /** A class loader would pass over a damaged download without a word. */
  private static void requireJar(Path path) throws StoreException {
    try {
      new ZipFile(path.toFile()).close();
    } catch (IOException e) {
      throw StoreException.invalid(
          path.toString(),
          "cannot be read as a jar (" + StoreException.summary(e) + "). Check --libjars.");
    }
  }

  private static List<Path> expand(String item) {
    File file = new File(item).getAbsoluteFile();
    if (!file.getName().equals("*")) {
      return file.exists() ? List.of(file.toPath().normalize()) : List.of();
    }
    File[] jars =
        Objects.requireNonNull(file.getParentFile())
            .listFiles((directory, name) -> name.toLowerCase(Locale.ROOT).endsWith(".jar"));
    return jars == null
        ? List.of()
        : Stream.of(jars).map(jar -> jar.toPath().normalize()).sorted().toList();
  }

  private static synchronized ClassLoader loader(List<Path> jars) {
    ClassLoader own = LibraryJars.class.getClassLoader();
    return jars.isEmpty()
        ? own
        : LOADERS.computeIfAbsent(
            jars,
            all ->
                new URLClassLoader(
                    "libjars", all.stream().map(LibraryJars::url).toArray(URL[]::new), own));
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalStateException("Every file has a URL", e);
    }
  }

  /** Connectors find their plug-ins by the thread's loader. */
  static <T> T using(Configuration configuration, Call<T> call) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(configuration.getClassLoader());
    try {
      return call.run();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
