package dev.barge.core.select;

import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the entries of a list into names relative to the source directory. */
final class RelativeNames {
  private static final Pattern LEADING_DOTS = Pattern.compile("^(?:\\.(?:/++|\\z))++");

  private final Secrets secrets = new Secrets();
  private final @Nullable Location source;

  /** The ways to write the source's absolute path, each with a slash at both ends. */
  private final List<String> roots = new ArrayList<>();

  private List<String> schemes = List.of();

  RelativeNames(@Nullable String sourceText) throws StoreException {
    source = sourceText == null ? null : Location.parse(sourceText, secrets);
    if (source != null) {
      schemes = Providers.ofScheme(source.scheme()).schemes();
      roots.addAll(
          source.scheme().equals(Location.NO_SCHEME)
              ? localRoots(source.path())
              : List.of(Names.asDirectory("/" + source.path())));
    }
  }

  private static List<String> localRoots(String typed) {
    List<String> roots = new ArrayList<>();
    try {
      Path path = Path.of(typed).toAbsolutePath();
      roots.add(Names.asDirectory(path.normalize().toString()));
      roots.add(Names.asDirectory(path.toRealPath().toString()));
    } catch (IOException | InvalidPathException ignored) {
      // The job reports a source that it cannot find.
    }
    return roots;
  }

  /** The empty name stands for the source itself. */
  String of(String entry) throws StoreException {
    Location location = Location.parse(entry, secrets);
    boolean isUri = !location.scheme().equals(Location.NO_SCHEME);
    String relative = isUri || entry.startsWith("/") ? underSource(location, isUri) : entry;
    String name = LEADING_DOTS.matcher(relative).replaceFirst("");
    if (name.equals("..") || name.startsWith("../")) {
      throw outside(location);
    }
    return name;
  }

  private String underSource(Location location, boolean isUri) throws StoreException {
    boolean sameStore =
        source != null
            && (!isUri
                || ((schemes.contains(location.scheme())
                        || location.scheme().equals(source.scheme()))
                    && location.authority().equals(source.authority())));
    String path = isUri ? "/" + location.path() : location.path();
    for (String root : roots) {
      if (sameStore && Names.asDirectory(path).startsWith(root)) {
        return path.substring(Math.min(root.length(), path.length()));
      }
    }
    throw outside(location);
  }

  private StoreException outside(Location location) {
    return StoreException.invalid(
        location.toString(),
        "is not under the source%s. Write names relative to the source directory."
            .formatted(source == null ? "" : " " + source));
  }
}
