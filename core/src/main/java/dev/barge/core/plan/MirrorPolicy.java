package dev.barge.core.plan;

/**
 * Copies, and deletes what only the target has. What that clears out of a file's way is no
 * obstacle.
 */
public final class MirrorPolicy extends CopyPolicy {
  public MirrorPolicy(CopyRules rules) {
    super(rules);
  }

  @Override
  boolean deletesInTarget() {
    return true;
  }
}
