package dev.barge.cli.dialect;

import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Stores;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/** What only the target has in the snapshot that {@code -rdiff} goes back to, and so must keep. */
final class TargetOnlyPaths {
  /** Each becomes a pattern, which every name is tested against. */
  private static final int MAX_NAMES = 1000;

  private TargetOnlyPaths() {}

  /** Globs for the outermost such files and directories. */
  static List<String> globs(Invocation call, Location source, Stores.Lookup target, String snapshot)
      throws StoreException {
    Stores.Lookup oldSource = call.sources().inSnapshot(source, snapshot);
    Stores.Lookup oldTarget = call.targets().inSnapshot(target.location(), snapshot);
    if (oldSource == null || oldTarget == null || target.entry() == null) {
      throw StoreException.invalid(
          (oldSource == null ? source : target.location()).toString(),
          "has no snapshot named " + snapshot + ", which -rdiff needs on both sides.");
    }
    List<String> names = new ArrayList<>();
    try (Lookahead then = new Lookahead(call.targets().walk(oldTarget));
        Lookahead inSource = new Lookahead(call.sources().walk(oldSource));
        Lookahead now = new Lookahead(call.targets().walk(target))) {
      String outermost = "";
      for (Item item = then.next(); item != null; item = then.next()) {
        String name = item.name();
        if (name.endsWith("/") && item.entry().problem() != null) {
          throw new ExitCodeException(DistCp.OTHER_ERROR, item.uri(), item.entry().problem());
        }
        if (has(inSource, name)) {
          continue;
        }
        if (!item.entry().isDirectory() && !has(now, name)) {
          throw new ExitCodeException(
              DistCp.OTHER_ERROR,
              item.uri(),
              "was renamed or deleted since "
                  + snapshot
                  + ", and the source cannot bring it back. Put it back, and take a new snapshot.");
        }
        // An exclude that matches nothing would be taken for a mistyped one.
        if ((!outermost.endsWith("/") || !name.startsWith(outermost)) && has(now, name)) {
          outermost = name;
          names.add(name);
        }
        if (names.size() > MAX_NAMES) {
          throw new ExitCodeException(
              DistCp.OTHER_ERROR,
              target.location().toString(),
              "has over %s names in %s that the source lacks. Use barge mirror --to-snapshot, and --exclude those."
                  .formatted(MAX_NAMES, snapshot));
        }
      }
    }
    return names.stream().map(name -> "/" + name.replaceAll("[*?\\[{\\\\]", "\\\\$0")).toList();
  }

  /** Names asked for never go back. */
  private static boolean has(Lookahead items, String name) throws StoreException {
    Item item = items.peek();
    while (item != null && Names.compare(item.name(), name) < 0) {
      items.next();
      item = items.peek();
    }
    return item != null && item.name().equals(name);
  }
}
