package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;

/**
 * Expects of the target what a copy would put there: the sources' files and their empty
 * directories.
 */
public record VerifyPolicy(Store target, boolean allowExtra) implements Policy {
  @Override
  public Step file(FileMatch match) {
    Obstacle obstacle = match.obstacle();
    if (match.marksDirectory(target)) {
      return new Step.PassOver(match.source());
    }
    if (match.target() == null && obstacle != null && !obstacle.removable()) {
      return unlisted(match.source(), obstacle);
    }
    // A listing that lags proves no mismatch.
    return target.traits().has(Flag.LISTS_LATE) ? new Step.Verify(match) : bySize(match);
  }

  /** For a match that is up to date. */
  public static Step bySize(FileMatch match) {
    Entry copy = match.target();
    if (copy == null) {
      return new Step.Missing(match.source());
    }
    return copy.isFile() && match.hasFittingSize()
        ? new Step.Verify(match)
        : new Step.Different(match);
  }

  @Override
  public Step directory(DirectoryMatch match) {
    Item source = match.source();
    Obstacle obstacle = match.obstacle();
    if (source == null
        || match.name().isEmpty()
        || !source.selected()
        || !match.empty()
        || match.target() != null) {
      return new Step.EnterDirectory(match, match.target() != null, Step.Creation.ON_DEMAND, null);
    }
    return obstacle != null && !obstacle.removable()
        ? unlisted(source, obstacle)
        : new Step.Missing(source);
  }

  private static Step unlisted(Item source, Obstacle directory) {
    return new Step.Fail(
        source, StoreException.failed(directory.reason().subject(), "cannot be listed."));
  }

  @Override
  public Step onlyInTarget(Item item) {
    return allowExtra || !item.isLeaf() ? new Step.Leave(item) : new Step.Extra(item);
  }
}
