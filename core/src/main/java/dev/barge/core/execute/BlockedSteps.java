package dev.barge.core.execute;

import dev.barge.core.plan.Obstacle;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/** The steps that wait for an {@link Obstacle} to be deleted. */
public final class BlockedSteps {
  /** They are held in memory. */
  private static final int MAX_STEPS = 100_000;

  private final Obstacle obstacle;
  private final StepRunner runner;
  private final List<PendingStep> steps = new ArrayList<>(1);
  private final List<Directory> directories = new ArrayList<>(0);

  BlockedSteps(Obstacle obstacle, StepRunner runner) {
    this.obstacle = obstacle;
    this.runner = runner;
  }

  /** The obstacle's. */
  public String path() {
    return obstacle.path();
  }

  /** Holds a step back, or fails it if there is no room for it. */
  void hold(PendingStep step) throws StoreException {
    if (steps.size() < MAX_STEPS) {
      steps.add(step);
    } else {
      StoreException reason = obstacle.reason();
      runner.submit(
          step.failing(
              new StoreException(
                  reason.kind(), reason.subject(), "was still in the way. Run again.")));
    }
  }

  /** Keeps a directory from finishing, and so from publishing its commit markers. */
  void hold(Directory directory) {
    directory.expect();
    directories.add(directory);
  }

  public void release(boolean cleared) {
    runner.release(
        cleared ? steps : steps.stream().map(step -> step.failing(obstacle.reason())).toList());
    directories.forEach(directory -> directory.finished(cleared));
  }
}
