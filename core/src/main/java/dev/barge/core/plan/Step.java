package dev.barge.core.plan;

import dev.barge.core.compare.CompareMode;
import dev.barge.core.list.Item;
import dev.barge.store.StoreException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What is to be done about one name. A plan is a stream of these, in the order of their names, in
 * which a directory comes before what is in it. It is data, but for its stores, which are
 * serialized as their locations, as a task's are.
 */
public sealed interface Step extends Serializable {
  /** Below the target. */
  String name();

  /** One about a file of the source. */
  sealed interface OnFile extends Step {
    FileMatch match();

    @Override
    default String name() {
      return match().source().name();
    }
  }

  /** One about an item of either side that has no counterpart to speak of. */
  sealed interface OnItem extends Step {
    Item item();

    @Override
    default String name() {
      return item().name();
    }
  }

  /** The index proves the copy equal, attributes and all. */
  record Skip(FileMatch match) implements OnFile {}

  /** Leave the target's file as it is, with no look. */
  record Keep(FileMatch match) implements OnFile {}

  /** Send the file. What it replaces must pass the rules on {@link Conflicts}. */
  record Copy(FileMatch match) implements OnFile {}

  /** Compare the contents, and send the file if they differ. */
  record Compare(FileMatch match, CompareMode mode) implements OnFile {}

  /**
   * Leave the content, and put the attributes right.
   *
   * @param proven by the index; otherwise it passes by its size and time alone
   */
  record Refresh(FileMatch match, boolean proven) implements OnFile {}

  /** Compare the contents, and report. */
  record Verify(FileMatch match) implements OnFile {}

  /** Report, with no look, that the target's file is not the source's. */
  record Different(FileMatch match) implements OnFile {}

  /** Take an empty object for the directory that it marks. */
  record MarkDirectory(FileMatch match) implements OnFile {}

  /**
   * The steps that follow are in this directory.
   *
   * @param exists whether the target has it, and will keep it
   * @param problem why it cannot be made, which is reported when it would have been
   */
  record EnterDirectory(
      DirectoryMatch match, boolean exists, Creation creation, @Nullable StoreException problem)
      implements Step {
    @Override
    public String name() {
      return match.name();
    }
  }

  /** When a directory that the target lacks is made. */
  enum Creation {
    /** For the first file that needs it. */
    ON_DEMAND,
    /** The same, or at its end if nothing else has brought it into being. */
    IF_UNUSED,
    NOW
  }

  /** Report that the source's item cannot be dealt with. */
  record Fail(Item item, StoreException reason) implements OnItem {}

  /** Report that the target lacks the source's item. */
  record Missing(Item item) implements OnItem {}

  /** The source's item is no part of the job. */
  record PassOver(Item item) implements OnItem {}

  /** Leave what only the target has. */
  record Leave(Item item) implements OnItem {}

  /** Delete what only the target has, once all copies have ended and the guards allow it. */
  record Delete(Item item) implements OnItem {}

  /** Report what only the target has. */
  record Extra(Item item) implements OnItem {}

  /** The target's directory cannot be listed, so what it holds is not known. */
  record Unlisted(Item item) implements OnItem {}
}
