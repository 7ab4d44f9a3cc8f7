package dev.barge.core.plan;

import dev.barge.core.execute.Directory;
import dev.barge.core.list.Item;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.IndexRow;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** One piece of a plan. Each is answered by exactly one {@link Directory#finished} call. */
public sealed interface Step {
  /** The directory whose completion waits for this step. */
  Directory owner();

  /** The step that reports this one as failed, in its place. */
  Step failing(StoreException reason);

  /**
   * Makes a target file equal to its source.
   *
   * @param existing what the target has now
   * @param known what the ledger has under the name
   * @param plannedNanos a moment after both files were listed
   * @param parent the directory that the file goes in
   */
  record CopyFile(
      Item source,
      String path,
      @Nullable Entry existing,
      @Nullable IndexRow known,
      long plannedNanos,
      Directory parent,
      Directory owner)
      implements Step {
    @Override
    public Step failing(StoreException reason) {
      return Fail.of(source, reason, owner);
    }
  }

  /** Creates a directory that no file will bring into being. */
  record MakeDirectory(Directory directory, Directory owner) implements Step {
    @Override
    public Step failing(StoreException reason) {
      return new Fail(Outcome.failure(directory.name(), "", reason.subject(), 0, reason), owner);
    }
  }

  /** Reports something that cannot be copied. */
  record Fail(Outcome outcome, Directory owner) implements Step {
    static Fail of(Item source, StoreException reason, Directory owner) {
      return new Fail(
          Outcome.failure(source.name(), source.uri(), "", source.entry().size(), reason), owner);
    }

    @Override
    public Step failing(StoreException reason) {
      return this;
    }
  }
}
