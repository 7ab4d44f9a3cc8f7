package dev.barge.core.pass;

import dev.barge.core.delete.FailedDirectories;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Journal;
import dev.barge.store.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records which sources a move may have removed, so that a rerun excuses only those. */
final class MovedSources {
  /** A source that an unfinished move may have taken away. */
  private static final Fact<Boolean> MOVED = Fact.flag("MOVED");

  /** A source in whose directory an unfinished move may have left nothing that it matches. */
  private static final Fact<Boolean> EMPTIED = Fact.flag("EMPTIED");

  private final Journal journal;

  /** Sources that are single files, by their URIs. */
  private final Map<String, Location> files = new HashMap<>();

  /** Directories that go once they are empty, by their names below the target. */
  private final Map<Location, String> directories = new HashMap<>();

  /** The placement has a tree for each of the sources, in their order. */
  MovedSources(Journal journal, List<Location> sources, Placement placement) {
    this.journal = journal;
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
        journal.put(EMPTIED, sources.get(i).toString(), true);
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
    journal.put(MOVED, source.toString(), true);
  }

  /** Whether a source that names nothing can have been left so by an unfinished move. */
  static boolean explain(Journal journal, Location source, boolean itsDirectoryExists) {
    return journal.has(MOVED, source.toString())
        || (itsDirectoryExists && journal.has(EMPTIED, source.toString()));
  }

  static void forget(Journal journal) {
    journal.forgetAll(MOVED);
    journal.forgetAll(EMPTIED);
  }
}
