package dev.barge.cli.dialect;

import dev.barge.core.list.Stores;
import dev.barge.core.names.Glob;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Paths as Hadoop's tools take them, turned into what means the same to Barge. */
final class HadoopPaths {
  private HadoopPaths() {}

  /** Absolute, with no doubled or trailing slash. No scheme means the default file system. */
  static String qualify(String typed, Map<String, String> side, Invocation call)
      throws StoreException {
    String text = typed.strip();
    if (text.isEmpty()) {
      throw StoreException.invalid("\"\"", "a path cannot be empty.");
    }
    Location location = call.location(text);
    if (isWeb(location)) {
      return text;
    }
    if (location.scheme().equals("file") && location.authority().isEmpty()) {
      return join("/", location.path());
    }
    if (!location.scheme().equals(Location.NO_SCHEME)) {
      return join(root(text, location), location.path());
    }
    if (text.matches("(?s)(?:[\\w+.-]+:|(?:s3[an]?|hdfs);?//|~/).*")) {
      throw StoreException.invalid(
          '"' + text + '"',
          "looks like a mistyped URI or home directory. If it is a relative path, start it with ./");
    }
    Settings settings = call.settings(side);
    Settings.Value named = settings.find(List.of("fs.defaultFS", "fs.default.name"));
    Location standard = call.location(named == null ? "file:///" : named.text());
    if (standard.scheme().equals("file")) {
      return join("/", call.localFile(text).normalize().toString());
    }
    if (named == null || standard.scheme().equals(Location.NO_SCHEME)) {
      throw StoreException.invalid("fs.defaultFS", "must be a URI such as hdfs://namenode:8020.");
    }
    return join(
        root(named.text(), standard),
        text.startsWith("/") ? text : home(settings, call) + "/" + text);
  }

  private static String home(Settings settings, Invocation call) throws StoreException {
    Settings.Value prefix = settings.find(List.of("dfs.user.home.dir.prefix"));
    return (prefix == null ? "/user" : prefix.text()) + "/" + call.user(settings);
  }

  /** The text before the path, with any login as it was typed. It ends in a slash. */
  private static String root(String text, Location location) {
    String root = text.substring(0, text.length() - location.path().length());
    return location.authority().isEmpty() ? location.scheme() + ":///" : Names.asDirectory(root);
  }

  private static String join(String root, String path) {
    return root + Names.normalized(path);
  }

  private static boolean isWeb(Location location) {
    return location.scheme().equals("http") || location.scheme().equals("https");
  }

  static boolean isLocal(String qualified) {
    return qualified.startsWith("/");
  }

  /** A source that is there. */
  record Found(String text, Store store, Entry entry) {
    boolean isDirectory() {
      return entry.isDirectory();
    }
  }

  /** Each match of a glob is a source of its own. One that matches nothing is refused. */
  static List<Found> expand(List<String> qualified, Invocation call) throws StoreException {
    List<Location> locations = new ArrayList<>();
    for (String text : qualified) {
      Location location = call.location(text);
      // In Hadoop's globs, two stars are no more than one.
      boolean rewrite =
          mayBeGlob(location)
              && text.contains("**")
              && call.sources().lookUp(location).entry() == null;
      locations.add(rewrite ? call.location(text.replaceAll("(?<!\\\\)\\*{2,}", "*")) : location);
    }
    List<Stores.Source> sources = call.sources().find(locations);
    List<Found> found = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      String text = qualified.get(i);
      Stores.Source source = sources.get(i);
      if (source.glob() == null) {
        found.add(new Found(text, source.store(), source.root()));
        continue;
      }
      String root = isLocal(text) ? "/" : root(text, call.location(text));
      for (Entry match : call.sources().list(source)) {
        found.add(new Found(root + Names.withoutSlash(match.path()), source.store(), match));
      }
    }
    return found;
  }

  static boolean mayBeGlob(Location location) {
    return !isWeb(location) && Glob.firstSpecial(location.path(), 0) >= 0;
  }

  /** A job would take a missing path with a star in it for a glob, which most originals do not. */
  static void requireNoGlob(String source, Invocation call) throws StoreException {
    Location location = call.location(source);
    if (mayBeGlob(location) && call.sources().lookUp(location).entry() == null) {
      throw StoreException.notFound(
          location.toString(),
          "no such file or directory, and this command takes no glob. Check the path.");
    }
  }

  static List<String> texts(List<Found> sources) {
    return sources.stream().map(Found::text).toList();
  }
}
