package dev.barge.core.plan;

/** Copies, for a job that then deletes each source. It does so on more than the index's word. */
public final class MovePolicy extends CopyPolicy {
  public MovePolicy(CopyRules rules) {
    super(rules);
  }

  @Override
  Step unchanged(FileMatch match) {
    return new Step.Compare(match, mode(match));
  }
}
