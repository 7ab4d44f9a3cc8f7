package dev.barge.bench.synthetic;

import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A directory of a tree whose files are numbered. It holds either directories or files.
 *
 * @param levels of directories below this one
 * @param files how many lie below it, numbered from {@code firstFile}
 */
record SyntheticDirectory(String path, List<Layout.Level> levels, long firstFile, long files) {
  /** A prime above any count of children, so that its multiples reach each child once. */
  private static final long STRIDE = 2_654_435_761L;

  private static final Pattern FILE_NAME = Pattern.compile("part-(\\d{1,9})-.*");

  static SyntheticDirectory root(Layout layout, long files) {
    return new SyntheticDirectory("", layout.levels(files), 0, files);
  }

  boolean holdsFiles() {
    return levels.isEmpty();
  }

  long children() {
    return holdsFiles() ? files : (files - 1) / levels.get(0).files() + 1;
  }

  /** The child at a position in the listing, which is not in order of name. */
  long childAt(long position) {
    return position * STRIDE % children();
  }

  SyntheticDirectory subdirectory(long child) {
    Layout.Level level = levels.get(0);
    long before = child * level.files();
    return new SyntheticDirectory(
        path + level.names().get((int) child) + "/",
        levels.subList(1, levels.size()),
        firstFile + before,
        Math.min(level.files(), files - before));
  }

  /** Named as Spark names its output. */
  String filePath(long child) {
    SplittableRandom random = new SplittableRandom(firstFile + child);
    String digits = Long.toString(child);
    String padded = "0".repeat(Math.max(0, 5 - digits.length())) + digits;
    UUID job = new UUID(random.nextLong(), random.nextLong());
    return path + "part-" + padded + "-" + job + "-c000.snappy.parquet";
  }

  /** The deepest directory whose path starts the given one. */
  SyntheticDirectory nearest(String wanted) {
    int slash = wanted.indexOf('/', path.length());
    if (holdsFiles() || slash < 0) {
      return this;
    }
    Long child = levels.get(0).numbers().get(wanted.substring(path.length(), slash));
    return child == null || child >= children() ? this : subdirectory(child).nearest(wanted);
  }

  /** The child that is the file of this name, if any is. */
  @Nullable Long fileNamed(String name) {
    Matcher parts = FILE_NAME.matcher(name);
    if (!holdsFiles() || !parts.matches()) {
      return null;
    }
    long child = Long.parseLong(parts.group(1));
    return child < files && filePath(child).equals(path + name) ? child : null;
  }
}
