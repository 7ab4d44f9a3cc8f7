package dev.barge.store;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Who may read a file or enter a directory.
 *
 * @param mode the nine permission bits
 * @param group whom the group bits are for; null if unknown, or if an ACL gives them other meaning
 */
public record Access(int mode, @Nullable String group) implements Serializable {
  private static final int OWNER = 0700;
  private static final int GROUP = 0070;
  private static final int OTHERS = 0007;
  private static final int GROUP_READ_AND_ENTER = 0050;

  /** The mode to create a file with. The store applies its umask to it. */
  public static int fileMode(@Nullable Access access) {
    return access == null ? 0666 : access.modeInAnyGroup() | 0600;
  }

  /** The mode to create a directory with. The store applies its umask to it. */
  public static int directoryMode(@Nullable Access access) {
    return access == null ? 0777 : access.modeInAnyGroup() | OWNER;
  }

  /** A mode that gives nobody more than this does, whichever group the copy gets. */
  public int modeInAnyGroup() {
    int common = (mode >> 3) & mode & OTHERS;
    return (mode & OWNER) | (common << 3) | common;
  }

  /** The bits to give back to a copy that turns out to have the same group. Usually none. */
  public int groupOnlyBits() {
    return group == null ? 0 : mode & ~modeInAnyGroup() & GROUP_READ_AND_ENTER;
  }

  public boolean readableByAll() {
    return (mode & 0044) == 0044;
  }

  /** What both allow, where null allows anything. The owner's bits are the first one's. */
  public static @Nullable Access both(@Nullable Access first, @Nullable Access second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return new Access(first.mode & (second.modeFor(first.group) | OWNER), first.group);
  }

  /** Without the rights of those whom a directory on the way to this keeps out. */
  public Access behind(Access directory) {
    int entering = directory.modeFor(group);
    int allowed = OWNER | ((entering & 0010) != 0 ? GROUP : 0) | ((entering & 1) != 0 ? OTHERS : 0);
    return new Access(mode & allowed, group);
  }

  /** Whether this directory lets in nobody whom the other keeps out. */
  public boolean asClosedAs(Access other) {
    return (mode & ~other.modeFor(group) & 0011) == 0;
  }

  private int modeFor(@Nullable String otherGroup) {
    return group != null && group.equals(otherGroup) ? mode : modeInAnyGroup();
  }
}
