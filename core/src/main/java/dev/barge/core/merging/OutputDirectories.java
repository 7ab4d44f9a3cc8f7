package dev.barge.core.merging;

import dev.barge.core.attributes.DirectoryAccess;
import dev.barge.core.execute.Directory;
import dev.barge.core.execute.PendingStep;
import dev.barge.core.execute.StepRunner;
import dev.barge.core.list.Item;
import dev.barge.core.placement.Placement;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Directories for merged files, which are written ahead of the walk. For one thread. */
final class OutputDirectories {
  private static final int MAX_REMEMBERED = 10_000;

  private final Placement placement;
  private final Catalog catalog;
  private final StepRunner runner;
  private final Known root;
  private final Map<String, Known> known = new HashMap<>();

  private record Known(Directory directory, DirectoryAccess access) {}

  OutputDirectories(Placement placement, Catalog catalog, StepRunner runner) throws StoreException {
    this.placement = placement;
    this.catalog = catalog;
    this.runner = runner;
    this.root = describe(null, "", placement.existing());
  }

  Directory root() {
    return root.directory();
  }

  /** In a bucket, a private directory on the way gets its marker. */
  Directory at(String name) throws StoreException {
    return find(name).directory();
  }

  private Known find(String name) throws StoreException {
    Known found = known.get(name);
    if (found != null) {
      return found;
    }
    found =
        name.isEmpty() ? root : describe(find(Names.parent(name)), name, catalog.inTarget(name));
    Directory directory = found.directory();
    if (!placement.target().traits().realDirectories()
        && found.access().turnsPrivate()
        && !directory.exists()
        && (!name.isEmpty() || placement.mirrorsDirectory())) {
      directory.expect();
      runner.release(List.of(new PendingStep.MakeDirectory(directory)));
    }
    if (known.size() == MAX_REMEMBERED) {
      known.keySet().removeIf(other -> !name.startsWith(other));
    }
    known.put(name, found);
    return found;
  }

  private Known describe(@Nullable Known parent, String name, @Nullable Entry existing)
      throws StoreException {
    Item source = catalog.inSource(name);
    DirectoryAccess above = parent == null ? DirectoryAccess.OPEN : parent.access();
    Access own =
        parent == null ? placement.access() : source == null ? null : source.entry().access();
    DirectoryAccess access = above.enter(own, existing, placement.target());
    Directory directory =
        runner.newDirectory(
            parent == null ? null : parent.directory(), name, access, existing, existing != null);
    if (source != null
        && source.entry().isDirectory()
        && !source.store().traits().realDirectories()) {
      directory.markedBy(source);
    }
    return new Known(directory, access);
  }
}
