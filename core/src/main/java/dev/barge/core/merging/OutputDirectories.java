package dev.barge.core.merging;

import dev.barge.core.execute.Directory;
import dev.barge.core.list.Item;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.Planner;
import dev.barge.core.plan.Step;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The target's directories, for files that are written ahead of the plan. For one thread. */
public final class OutputDirectories {
  private static final int MAX_REMEMBERED = 10_000;

  private final Placement placement;
  private final Listed listed;
  private final Directory root;
  private final Map<String, Directory> known = new HashMap<>();

  /** What the two sides have under a directory's name. */
  public interface Listed {
    @Nullable Item inSource(String name) throws StoreException;

    @Nullable Entry inTarget(String name) throws StoreException;
  }

  public OutputDirectories(Placement placement, Listed listed) throws StoreException {
    this.placement = placement;
    this.listed = listed;
    this.root = describe(null, "", placement.access(), placement.existing());
  }

  public Directory root() {
    return root;
  }

  /** The sink is given the steps that make markers of private directories. */
  public Directory at(String name, Planner.Sink sink) throws StoreException {
    Directory directory = known.get(name);
    if (directory != null) {
      return directory;
    }
    if (name.isEmpty()) {
      directory = root;
    } else {
      Item source = listed.inSource(name);
      directory =
          describe(
              at(Names.parent(name), sink),
              name,
              source == null ? null : source.entry().access(),
              listed.inTarget(name));
    }
    if (!placement.target().traits().realDirectories()
        && directory.turnsPrivate()
        && !directory.exists()
        && (!name.isEmpty() || placement.mirrorsDirectory())) {
      directory.expect();
      sink.release(List.of(new Step.MakeDirectory(directory, directory)));
    }
    if (known.size() == MAX_REMEMBERED) {
      known.keySet().removeIf(other -> !name.startsWith(other));
    }
    known.put(name, directory);
    return directory;
  }

  private Directory describe(
      @Nullable Directory parent, String name, @Nullable Access access, @Nullable Entry existing)
      throws StoreException {
    Directory directory =
        new Directory(
            parent,
            name,
            placement.directory() + name,
            access,
            existing,
            placement.target().traits().realDirectories(),
            steps -> {});
    Item source = listed.inSource(name);
    if (source != null && source.entry().isDirectory()) {
      directory.markedBy(source);
    }
    return directory;
  }
}
