package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.text.Digest;
import dev.barge.store.Names;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of what merging keeps in a target, and of what it never touches in a source. */
final class MergeNames {
  /** Ends the name of a record whose file is about to replace another. */
  static final String NEXT = ".next";

  /** Starts the catalog's name for a path outside the job's part of the target. */
  static final String ABOVE = "\u0001above\u0001/";

  static final String RECORD = ".barge-merged-";

  private static final Pattern SUFFIX = Pattern.compile("\\.[A-Za-z]{1,12}");
  private static final Pattern RECORD_NAME =
      Pattern.compile("\\.barge-merged-[0-9a-f]{32}(?:\\.next)?");

  private MergeNames() {}

  /** It sorts before its file, so that a job that goes by the listing meets it first. */
  static String recordOf(String output) {
    return Names.parent(output) + RECORD + Digest.of(List.of(Names.last(output)));
  }

  static boolean isAbove(String name) {
    return name.startsWith(ABOVE);
  }

  static boolean isRecord(String name) {
    return name.contains(RECORD) && RECORD_NAME.matcher(Names.last(name)).matches();
  }

  /** As Hive and Spark see it: it or a directory above starts with a dot or an underscore. */
  static boolean isHidden(String name) {
    for (int start = 0; start < name.length(); ) {
      int slash = name.indexOf('/', start);
      char first = name.charAt(start);
      boolean partition = slash >= 0 && name.lastIndexOf('=', slash) > start;
      if (first == '.' || (first == '_' && !partition)) {
        return true;
      }
      start = slash < 0 ? name.length() : slash + 1;
    }
    return false;
  }

  /** The file whose very bytes an LZO index or a local Hadoop checksum is about, or null. */
  static @Nullable String subjectOf(String name) {
    String last = Names.last(name);
    if (last.endsWith(".lzo.index")) {
      return name.substring(0, name.lastIndexOf('.'));
    }
    return last.startsWith(".") && last.endsWith(".crc") && last.lastIndexOf('.') > 1
        ? Names.parent(name) + last.substring(1, last.lastIndexOf('.'))
        : null;
  }

  /** Such as {@code .csv}, before any numbers, dates and ids, and any codec's suffix. */
  static String dataSuffix(String name) {
    String stem = Codec.stem(Names.last(name));
    for (int end = stem.length(), dot = stem.lastIndexOf('.');
        dot >= 0;
        end = dot, dot = stem.lastIndexOf('.', dot - 1)) {
      String suffix = stem.substring(dot, end);
      // At the end of a merged file's name, it must not claim a codec or a container.
      if (SUFFIX.matcher(suffix).matches()
          && Codec.of(suffix) == Codec.NONE
          && (end == stem.length() || Format.ofName(suffix) == null)) {
        return suffix;
      }
    }
    return "";
  }
}
