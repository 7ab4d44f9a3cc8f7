package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.placement.Placement;
import dev.barge.core.write.Transform;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** The two listings that a walk compares, under the names that files have in the target. */
public record DiffInput(
    Placement placement, Lookahead sources, Lookahead targets, Transforms transforms) {
  /** Says which files are not copied as they are. */
  public interface Transforms {
    Transforms NONE = source -> null;

    @Nullable Transform of(Item source) throws StoreException;
  }

  /** The object that stands for the top of the sources, if there is one. Only before the walk. */
  public @Nullable Item rootMarker() throws StoreException {
    Item first = sources.peek();
    return first != null && first.name().isEmpty() && first.entry().isDirectory() ? first : null;
  }
}
