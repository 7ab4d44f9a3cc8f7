package dev.barge.core.placement;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.select.Filter;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Refuses a glob that is written as a path, and not as a name below one. It would match nothing,
 * and a mirror would delete what it was meant to keep.
 */
record MisplacedGlobs(TaskGroup tasks, List<Side> sides) {
  private static final Pattern URI = Pattern.compile("[A-Za-z][\\w+.-]*://|file:/");
  private static final Pattern SEPARATING_BACKSLASH = Pattern.compile("\\\\[\\p{L}\\p{N}_]");

  /**
   * A source or the target.
   *
   * @param keepsName whether it goes below the target under its own name
   */
  record Side(Store store, String path, boolean keepsName) {}

  void refuse(Filter filter) throws StoreException {
    for (String option : List.of("include", "exclude")) {
      List<String> globs = filter.rules().getOrDefault(option, List.of());
      for (Side side : sides) {
        refuseFullPaths(option, globs, side);
      }
      for (String glob : globs) {
        refuseOtherNotations(option, glob);
      }
    }
  }

  private void refuseFullPaths(String option, List<String> globs, Side side) throws StoreException {
    String directory = Names.asDirectory(side.path());
    String start = "/" + directory;
    String glob = globs.stream().filter(one -> one.startsWith(start)).findFirst().orElse(null);
    if (glob == null || directory.isEmpty()) {
      return;
    }
    // "/data/x" may well mean data/x inside a source that is /data.
    String name = Names.withoutSlash(directory);
    if (name.contains("/") || !isAtTop(name)) {
      throw StoreException.invalid(
          "--" + option + " " + glob,
          "starts with the path of "
              + side.store().uri(directory)
              + ", but patterns apply to names below it. Leave that part out, or start with ./ if it is such a name.");
    }
  }

  private boolean isAtTop(String name) throws StoreException {
    for (Side side : sides) {
      if (side.keepsName()
          ? Names.last(Names.withoutSlash(side.path())).equals(name)
          : tasks.statIfPossible(side.store(), Names.asDirectory(side.path()) + name) != null) {
        return true;
      }
    }
    return false;
  }

  private static void refuseOtherNotations(String option, String glob) throws StoreException {
    if (URI.matcher(glob).lookingAt()) {
      throw StoreException.invalid(
          "--" + option + " " + glob,
          "is a URI. Leave out the part that is SRC or DST, since patterns apply to names below it, or start with ./ if it is such a name.");
    }
    if (SEPARATING_BACKSLASH.matcher(glob.replace("\\\\", "/")).find()) {
      throw StoreException.invalid(
          "--" + option + " " + glob,
          "has a backslash before an ordinary character. Write / between directories, and \\\\ for a backslash in a name.");
    }
  }
}
