package dev.barge.core.execute;

import dev.barge.core.list.Cursor;
import dev.barge.core.list.Lookahead;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.Sides;
import dev.barge.store.StoreException;

/**
 * The plain {@link TreeTransform}: each file keeps its name, and the listings go straight to the
 * walk.
 */
public final class FileForFile implements TreeTransform {
  private final Sides sides;
  private final WriteGuard guard;

  public FileForFile(Placement placement, Cursor sources, Cursor targets, WriteGuard guard) {
    this.sides =
        new Sides(placement, new Lookahead(sources), new Lookahead(targets), Sides.Transforms.NONE);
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
  public Sides apply() {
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
