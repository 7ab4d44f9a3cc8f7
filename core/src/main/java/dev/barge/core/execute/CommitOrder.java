package dev.barge.core.execute;

import dev.barge.store.Names;
import org.jspecify.annotations.Nullable;

/**
 * Knows the files that tell readers that data is there. They are published after the data in and
 * below their directory, and are withheld if any of it failed.
 */
public interface CommitOrder {
  /** Whether a directory of this last component holds the log of the table that it is in. */
  boolean isLog(String directory);

  /** Whether a file of this name marks its directory as complete. It follows any log. */
  boolean isMarker(String file);

  /** The directory of the table whose log has this name in it, or null. */
  default @Nullable String tableOf(String name) {
    String table = null;
    for (String at = name; !at.isEmpty(); at = Names.parent(at)) {
      table = isLog(Names.last(at)) ? Names.parent(at) : table;
    }
    return table;
  }

  /** The directory whose data the file of this name stands for, or null if it is only data. */
  default @Nullable String committedBy(String name) {
    String table = tableOf(name);
    return table == null && isMarker(Names.last(name)) ? Names.parent(name) : table;
  }
}
