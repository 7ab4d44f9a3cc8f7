package dev.barge.core.pass;

import dev.barge.core.delete.FailedDirectories;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Ledger;
import dev.barge.store.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Records which sources a move may have taken away whole, so that only their absence is excused.
 */
final class MovedSources {
  private final Ledger ledger;

  /** Sources that are single files, by their URIs. */
  private final Map<String, Location> files = new HashMap<>();

  /** Directories that go once they are empty, by their names below the target. */
  private final Map<Location, String> directories = new HashMap<>();

  /** The placement has a tree for each of the sources, in their order. */
  MovedSources(Ledger ledger, List<Location> sources, Placement placement) {
    this.ledger = ledger;
    for (int i = 0; i < sources.size(); i++) {
      Tree tree = placement.sources().get(i);
      if (tree.root().isFile()) {
        files.put(tree.uri(), sources.get(i));
      } else if (!tree.store().traits().realDirectories()) {
        // A prefix goes with its last key, whenever that is.
        mark(sources.get(i));
      } else if (!tree.name().isEmpty()) {
        directories.put(sources.get(i), tree.name());
      } else {
        ledger.set(Ledger.Fact.EMPTIED, sources.get(i).toString(), "");
      }
    }
  }

  /** Call it before the file is deleted. */
  void copied(String sourceUri) {
    Location source = files.get(sourceUri);
    if (source != null) {
      mark(source);
    }
  }

  /** Call it before emptied directories are removed. */
  void allTried(FailedDirectories failed) {
    directories.forEach(
        (source, name) -> {
          if (!failed.areInOrBelow(name)) {
            mark(source);
          }
        });
  }

  private void mark(Location source) {
    ledger.set(Ledger.Fact.MOVED, source.toString(), "");
  }

  /** Whether a source that names nothing can have been left so by an unfinished move. */
  static boolean explain(Ledger ledger, Location source, boolean itsDirectoryExists) {
    return ledger.fact(Ledger.Fact.MOVED, source.toString()) != null
        || (itsDirectoryExists && ledger.fact(Ledger.Fact.EMPTIED, source.toString()) != null);
  }

  static void forget(Ledger ledger) {
    ledger.forgetAll(Ledger.Fact.MOVED);
    ledger.forgetAll(Ledger.Fact.EMPTIED);
  }
}
