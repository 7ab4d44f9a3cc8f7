package dev.barge.core.lock;

import dev.barge.store.Entry;
import dev.barge.store.Names;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A lock as it was listed. Its name says all: its content only changes while its job lives.
 *
 * @param seconds for how long it stays the same before its job counts as dead
 */
record LockFile(Entry entry, String owner, long seconds, Role role) {
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{16})-([1-9]\\d{0,2})-(move|mirror|merge)");

  static String name(String owner, long seconds, Role role) {
    return owner + "-" + seconds + "-" + role.label();
  }

  static @Nullable LockFile of(Entry entry) {
    Matcher name = NAME.matcher(Names.last(entry.path()));
    return entry.isFile() && name.matches()
        ? new LockFile(
            entry,
            name.group(1),
            Long.parseLong(name.group(2)),
            Role.valueOf(name.group(3).toUpperCase(Locale.ROOT)))
        : null;
  }

  /** The directory that it locks, with all below. */
  String directory() {
    return Names.parent(Names.parent(entry.path()));
  }
}
