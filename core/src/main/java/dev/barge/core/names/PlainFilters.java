package dev.barge.core.names;

import dev.barge.store.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Filters with no wildcard, looked up together, so that their number costs a name no time. */
final class PlainFilters implements Selection {
  private final NameList fromTop;

  /** Components, of which those that must be directories end in a slash. */
  private final Set<String> atAnyDepth = new HashSet<>();

  PlainFilters(List<String> filters) {
    List<String> paths = new ArrayList<>();
    for (String filter : filters) {
      if (Glob.isAnchored(filter)) {
        paths.add(Glob.fromTop(filter));
      } else {
        atAnyDepth.add(filter);
      }
    }
    fromTop = NameList.of(paths);
  }

  static boolean canHold(String filter) {
    return Glob.isLiteral(filter)
        && !filter.contains("//")
        && !Names.withoutSlash(filter).isEmpty();
  }

  @Override
  public boolean selects(String name) {
    int start = 0;
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', start)) {
      if (atAnyDepth.contains(name.substring(start, slash))
          || atAnyDepth.contains(name.substring(start, slash + 1))) {
        return true;
      }
      start = slash + 1;
    }
    return atAnyDepth.contains(name.substring(start)) || fromTop.selects(name);
  }

  @Override
  public boolean mayContain(String directory) {
    return !atAnyDepth.isEmpty() || fromTop.mayContain(directory);
  }

  @Override
  public boolean covers(String directory) {
    return selects(directory);
  }
}
