package dev.barge.core.placement;

import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's sources go. It depends only on what was typed and on what the sources are, so a
 * rerun places them the same way.
 *
 * @param directory the path in the target store that all names are relative to
 * @param existing that directory, if it is known to exist, or may not be listed
 * @param sources what to copy
 * @param counterparts what the target has under the same names
 * @param mirrorsDirectory whether the directory stands for one source directory, even an empty one
 * @param description one sentence for the user
 */
public record Placement(
    Store target,
    String directory,
    @Nullable Entry existing,
    List<Tree> sources,
    List<Tree> counterparts,
    boolean mirrorsDirectory,
    String description) {

  /** Whether the target may have files under the job's names that the counterparts lack. */
  public boolean isTargetUnseen() {
    return existing != null && existing.isUnlisted();
  }

  /** The path in the target of each source that is a directory. */
  public List<String> directoryCopies() {
    return sources.stream()
        .filter(source -> source.root().isDirectory())
        .map(source -> directory + source.name())
        .toList();
  }

  /** Who may enter the source directories whose contents go straight into the target. */
  public @Nullable Access access() {
    Access access = null;
    for (Tree source : sources) {
      if (source.name().isEmpty()) {
        access = Access.both(access, source.root().access());
      }
    }
    return access;
  }

  /** The source directory that the target's stands for, if there is one. */
  public @Nullable Item top() {
    return mirrorsDirectory && !sources.isEmpty()
        ? Item.unnamed(sources.get(0).store(), sources.get(0).root())
        : null;
  }
}
