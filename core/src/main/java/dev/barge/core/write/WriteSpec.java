package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Precondition;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a file goes, and on what terms. It travels with the tasks that write the file.
 *
 * @param owner marks the work files
 * @param precondition what the file may replace. Nothing else is
 */
public record WriteSpec(
    Store target,
    String path,
    AttributePolicy attributePolicy,
    String owner,
    boolean durable,
    Precondition precondition)
    implements Serializable {
  public String uri() {
    return target.uri(path);
  }

  /** The same, for a name that now has this file, or none. */
  WriteSpec over(@Nullable Entry file) {
    return new WriteSpec(
        target, path, attributePolicy, owner, durable, Precondition.asListed(file));
  }

  NewFile newFile(long size, Attributes attributes) {
    return new NewFile(path, size, attributes, owner, durable, precondition);
  }

  /** The file for which a write was refused. If it may not be looked at, that refusal stands. */
  @Nullable Entry whatIsInTheWay(TaskGroup tasks) throws StoreException {
    try {
      return tasks.statFile(target, path);
    } catch (StoreException e) {
      if (!e.lacksRight()) {
        throw e;
      }
      throw new StoreException(
          StoreException.Kind.PRECONDITION_FAILED,
          uri(),
          "the name is taken, and these credentials may not look at what has it. Allow reading to compare the two, or add --no-clobber to keep it or --overwrite to replace it.",
          e);
    }
  }
}
