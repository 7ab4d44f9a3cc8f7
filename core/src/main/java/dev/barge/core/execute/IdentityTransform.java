package dev.barge.core.execute;

import dev.barge.core.list.Cursor;
import dev.barge.core.list.Lookahead;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.DiffInput;
import dev.barge.store.StoreException;

/**
 * The plain {@link TreeTransform}: each file keeps its name, and the listings go straight to the
 * walk.
 */
public final class IdentityTransform implements TreeTransform {
  private final DiffInput sides;
  private final WriteGuard guard;

  public IdentityTransform(Placement placement, Cursor sources, Cursor targets, WriteGuard guard) {
    this.sides =
        new DiffInput(
            placement, new Lookahead(sources), new Lookahead(targets), DiffInput.Transforms.NONE);
    this.guard = guard;
  }

  @Override
  public void prepare() throws StoreException {
    sides.sources().peek();
    sides.targets().peek();
  }

  @Override
  public void takeTarget(StepRunner runner) throws StoreException {
    runner.createRoot(sides.placement(), sides.rootMarker());
  }

  @Override
  public DiffInput apply() {
    return sides;
  }

  @Override
  public WriteGuard guard() {
    return guard;
  }

  @Override
  public void close() {
    sides.sources().close();
    sides.targets().close();
  }
}
