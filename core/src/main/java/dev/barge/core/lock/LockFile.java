package dev.barge.core.lock;

import dev.barge.core.text.Digest;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lock as it was listed. Its name says all: its content only changes while its job lives.
 *
 * @param seconds for how long it stays the same before its job counts as dead
 * @param names the digests of the only names in its directory that it covers; empty if it covers
 *     all
 */
record LockFile(Entry entry, String owner, long seconds, Role role, List<String> names) {
  private static final int MAX_NAMES = 20;
  private static final int DIGEST_DIGITS = 6;
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{16})-([1-9]\\d{0,2})-(move|mirror|merge)((?:-[0-9a-f]{6})*)");

  /** {@code names} are those in the directory that the job keeps to, or empty. */
  static String name(String owner, long seconds, Role role, Collection<String> names) {
    StringJoiner name =
        new StringJoiner("-").add(owner).add(Long.toString(seconds)).add(role.label());
    if (names.size() <= MAX_NAMES) {
      names.forEach(one -> name.add(digest(one)));
    }
    return name.toString();
  }

  private static String digest(String name) {
    return Digest.of(List.of(Names.withoutSlash(name))).substring(0, DIGEST_DIGITS);
  }

  static @Nullable LockFile of(Entry entry) {
    Matcher name = NAME.matcher(Names.last(entry.path()));
    return entry.isFile() && name.matches()
        ? new LockFile(
            entry,
            name.group(1),
            Long.parseLong(name.group(2)),
            Role.valueOf(name.group(3).toUpperCase(Locale.ROOT)),
            Stream.of(name.group(4).split("-", -1)).skip(1).toList())
        : null;
  }

  /** The directory that it locks, with all below. */
  String directory() {
    return Names.parent(Names.parent(entry.path()));
  }

  /** Whether it covers a file, or anything in a directory. */
  boolean covers(String path) {
    if (!path.startsWith(directory())) {
      return false;
    }
    String below = path.substring(directory().length());
    return names.isEmpty() || below.isEmpty() || names.contains(digest(below.split("/", 2)[0]));
  }
}
