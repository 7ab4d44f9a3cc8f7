package dev.barge.core.plan;

import dev.barge.core.execute.Directory;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target file where a directory must go, or the reverse, with the steps that wait for it to go.
 */
public final class Obstacle {
  /** Waiting steps are held in memory. */
  private static final int MAX_STEPS = 100_000;

  private final String path;
  private final StoreException conflict;
  private final List<Step> steps = new ArrayList<>(1);
  private final List<Directory> directories = new ArrayList<>(0);

  Obstacle(String path, StoreException conflict) {
    this.path = path;
    this.conflict = conflict;
  }

  /** Ends in a slash if a directory is in the way. */
  public String path() {
    return path;
  }

  /** Holds a step back. Returns what to run now instead, if there is no room for it. */
  @Nullable Step hold(Step step) {
    if (steps.size() >= MAX_STEPS) {
      return step.failing(
          new StoreException(
              conflict.kind(), conflict.subject(), "was still in the way. Run again."));
    }
    steps.add(step);
    return null;
  }

  /** Keeps a directory from finishing, and so from publishing its commit markers. */
  void hold(Directory directory) {
    directory.expect();
    directories.add(directory);
  }

  public void release(boolean cleared, Planner.Sink sink) {
    sink.release(cleared ? steps : steps.stream().map(step -> step.failing(conflict)).toList());
    directories.forEach(directory -> directory.finished(cleared));
  }
}
