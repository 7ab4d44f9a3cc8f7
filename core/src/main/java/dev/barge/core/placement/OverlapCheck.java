package dev.barge.core.placement;

import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.store.StoreException;
import java.util.List;

/** Refuses a placement that would write into one of its own sources. */
record OverlapCheck(Placement placement, Stores sourceStores) {
  void run() throws StoreException {
    List<Tree> directories =
        placement.sources().stream().filter(source -> source.root().isDirectory()).toList();
    for (Tree source : placement.sources()) {
      if (source.store().identity().equals(placement.target().identity())) {
        refuseWritingIntoItself(source);
        refuseBeingOverwritten(source, directories);
      }
    }
  }

  private void refuseWritingIntoItself(Tree source) throws StoreException {
    String from = source.root().path();
    String to = placement.directory() + source.name();
    String problem = null;
    if (from.equals(to)) {
      problem = "is the source itself";
    } else if (source.root().isDirectory() && to.startsWith(from)) {
      boolean listed = source.selection().mayContain(source.name() + to.substring(from.length()));
      problem = listed ? "is inside the source " + source.uri() : null;
    } else if (source.root().isDirectory() && from.startsWith(to)) {
      boolean nested =
          sourceStores.stat(source.store(), from + from.substring(to.length())) != null;
      problem =
          nested ? "holds the source " + source.uri() + ", and the copy would write into it" : null;
    }
    if (problem != null) {
      throw StoreException.invalid(
          placement.target().uri(to), problem + ". Choose another target.");
    }
  }

  /** A source that lies below the target may be where part of another source is to go. */
  private void refuseBeingOverwritten(Tree source, List<Tree> directories) throws StoreException {
    String path = source.root().path();
    if (!path.startsWith(placement.directory())) {
      return;
    }
    String name = path.substring(placement.directory().length());
    for (Tree other : directories) {
      if (name.startsWith(other.name())
          && !other.uri().equals(source.uri())
          && (other.selection().selects(name)
              || (source.root().isDirectory() && other.selection().mayContain(name)))) {
        String rival = other.pathOf(name);
        if (sourceStores.stat(other.store(), rival) != null) {
          throw StoreException.invalid(
              source.uri(),
              "is a source, and also where %s would go. Choose another target."
                  .formatted(other.store().uri(rival)));
        }
      }
    }
  }
}
