package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;

/**
 * A step with its place in the target's tree. Each is answered by exactly one {@link
 * Directory#finished} call.
 */
public sealed interface PendingStep {
  /** The directory whose completion waits for this step. */
  Directory owner();

  /** The step that reports this one as failed, in its place. */
  PendingStep failing(StoreException reason);

  /**
   * One about a file.
   *
   * @param plannedNanos a moment after both files were listed
   * @param parent the directory that the file goes in
   */
  record Transfer(Step.OnFile step, long plannedNanos, Directory parent, Directory owner)
      implements PendingStep {
    @Override
    public PendingStep failing(StoreException reason) {
      return Failure.of(step.match().source(), reason, owner);
    }
  }

  /** Creates a directory that no file will bring into being. */
  record MakeDirectory(Directory owner) implements PendingStep {
    @Override
    public PendingStep failing(StoreException reason) {
      return new Failure(Outcome.failure(owner.name(), "", reason.subject(), 0, reason), owner);
    }
  }

  /** Reports something that cannot be copied. */
  record Failure(Outcome outcome, Directory owner) implements PendingStep {
    static Failure of(Item source, StoreException reason, Directory owner) {
      return new Failure(
          Outcome.failure(source.name(), source.uri(), "", source.entry().size(), reason), owner);
    }

    @Override
    public PendingStep failing(StoreException reason) {
      return this;
    }
  }
}
