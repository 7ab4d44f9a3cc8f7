package dev.barge.core.delete;

import dev.barge.core.execute.CommitOrder;
import dev.barge.store.Names;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;

/** The directories in which something has failed. Nothing in or below them is deleted. */
public final class FailedDirectories {
  private final NavigableSet<String> directories = new ConcurrentSkipListSet<>();

  private final CommitOrder commitOrder;

  public FailedDirectories(CommitOrder commitOrder) {
    this.commitOrder = commitOrder;
  }

  public void add(String failedName) {
    directories.add(failedName.endsWith("/") ? failedName : Names.parent(failedName));
    // The log that the target is left with may name any of its table's stale files.
    String table = commitOrder.tableOf(failedName);
    if (table != null) {
      directories.add(table);
    }
  }

  public void clear() {
    directories.clear();
  }

  public boolean areInOrBelow(String directory) {
    String nearest = directories.ceiling(directory);
    return nearest != null && nearest.startsWith(directory);
  }

  boolean protect(String name) {
    if (directories.isEmpty()) {
      return false;
    }
    String directory = name;
    while (!directories.contains(directory) && !directory.isEmpty()) {
      directory = Names.parent(directory);
    }
    return directories.contains(directory);
  }

  /** A copy that later failures do not change. */
  FailedDirectories soFar() {
    FailedDirectories copy = new FailedDirectories(commitOrder);
    copy.directories.addAll(directories);
    return copy;
  }
}
