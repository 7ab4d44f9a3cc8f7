package dev.barge.core.select;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Refuses a glob that is written as a path, and not as a name below one. It would match nothing,
 * and a mirror would delete what it was meant to keep.
 */
public record MisplacedGlobs(TaskGroup tasks, List<Side> sides) {
  private static final Pattern URI = Pattern.compile("[A-Za-z][\\w+.-]*://|file:/");
  private static final Pattern SEPARATING_BACKSLASH = Pattern.compile("\\\\[\\p{L}\\p{N}_]");

  /**
   * A source or the target.
   *
   * @param keepsName whether it goes below the target under its own name
   */
  public record Side(Store store, String path, boolean keepsName) {}

  public void refuse(Filter filter) throws StoreException {
    // By the directories' paths, so that many sources and many globs do not multiply.
    Map<String, Side> unjudged = new HashMap<>();
    sides.forEach(side -> unjudged.putIfAbsent(Names.asDirectory(side.path()), side));
    for (String option : List.of(NameRules.INCLUDE, NameRules.EXCLUDE)) {
      for (String glob : filter.rules().getOrDefault(option, List.of())) {
        for (int end = glob.indexOf('/', 1);
            glob.startsWith("/") && end > 0;
            end = glob.indexOf('/', end + 1)) {
          Side side = unjudged.remove(glob.substring(1, end + 1));
          if (side != null) {
            refuseFullPath(option, glob, side);
          }
        }
        refuseOtherNotations(option, glob);
      }
    }
  }

  private void refuseFullPath(String option, String glob, Side side) throws StoreException {
    String directory = Names.asDirectory(side.path());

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
