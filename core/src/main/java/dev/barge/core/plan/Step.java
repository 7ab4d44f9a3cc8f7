package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** One piece of a plan. Each is answered by exactly one {@link Directory#finished} call. */
public sealed interface Step {
  /** The directory whose completion waits for this step. */
  Directory owner();

  /**
   * Makes a target file equal to its source.
   *
   * @param existing what the target has now
   * @param parent the directory that the file goes in
   */
  record CopyFile(
      Item source, String path, @Nullable Entry existing, Directory parent, Directory owner)
      implements Step {}

  /** Creates a directory that no file will bring into being. */
  record MakeDirectory(Directory directory, Directory owner) implements Step {}

  /** Reports a source that cannot be copied. */
  record Fail(Item source, StoreException reason, Directory owner) implements Step {}
}
