package dev.barge.store;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Paths as plain text: their order, their pieces, and the names of work files. */
public final class Names {
  /** The directory of the locks on the one that it is in. */
  public static final String LOCKS = ".barge-locks/";

  private static final String WORK_PREFIX = ".barge-";
  private static final Pattern WORK_NAME = Pattern.compile("\\.barge-[0-9a-f]{32}\\.tmp");
  private static final int MAX_COMPONENT_BYTES = 255;

  private Names() {}

  /** Unsigned UTF-8 order, which {@link String#compareTo} breaks for emoji and their like. */
  public static int compare(String left, String right) {
    return compare(left, right, 0);
  }

  /** The same, for two that are known to be equal before an index. */
  public static int compare(String left, String right, int from) {
    int shared = Math.min(left.length(), right.length());
    for (int i = from; i < shared; i++) {
      char a = left.charAt(i);
      char b = right.charAt(i);
      if (a != b) {
        return rank(a) - rank(b);
      }
    }
    return left.length() - right.length();
  }

  private static int rank(char unit) {
    return Character.isSurrogate(unit) ? unit + 0x10000 : unit;
  }

  public static String asDirectory(String path) {
    return path.isEmpty() || path.endsWith("/") ? path : path + "/";
  }

  public static String withoutSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  /** The path as a file system with no links reads it: no empty, "." or ".." component. */
  public static String normalized(String path) {
    Deque<String> components = new ArrayDeque<>();
    for (String component : path.split("/", -1)) {
      if (component.equals("..")) {
        components.pollLast();
      } else if (!component.isEmpty() && !component.equals(".")) {
        components.add(component);
      }
    }
    return String.join("/", components);
  }

  /** The directory that holds a file or directory. */
  public static String parent(String path) {
    return path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
  }

  /** The longest text that both start with. It splits no character. */
  public static String commonPrefix(String one, String other) {
    int end = 0;
    while (end < Math.min(one.length(), other.length()) && one.charAt(end) == other.charAt(end)) {
      end++;
    }
    return one.substring(
        0, end > 0 && Character.isHighSurrogate(one.charAt(end - 1)) ? end - 1 : end);
  }

  /** The deepest directory that both paths are in. */
  public static String commonDirectory(String one, String other) {
    String shared = commonPrefix(parent(one), other);
    return shared.substring(0, shared.lastIndexOf('/') + 1);
  }

  /** How many directories a path is in, its own included. */
  public static int depth(String path) {
    return (int) path.chars().filter(c -> c == '/').count();
  }

  /** The last component, with its slash if it is a directory's. */
  public static String last(String path) {
    return path.substring(parent(path).length());
  }

  /** Equal for names that differ only in case or in Unicode normalization. */
  public static String folded(String name) {
    return Normalizer.normalize(name.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
  }

  public static String workFile(String directory, String owner, long number) {
    return directory + WORK_PREFIX + owner + HexFormat.of().toHexDigits(number) + ".tmp";
  }

  /** Whether this is a lock, or the directory of locks. */
  public static boolean isOfLocks(String name) {
    return name.startsWith(LOCKS) || name.contains("/" + LOCKS);
  }

  /** Whether this is one of Barge's hidden files, which must stay cheap to read and to delete. */
  public static boolean isBookkeeping(String path) {
    return path.startsWith(WORK_PREFIX) || path.contains("/" + WORK_PREFIX);
  }

  public static boolean isWorkFileOf(String owner, String path) {
    return isWorkFile(last(path)) && last(path).startsWith(WORK_PREFIX + owner);
  }

  public static boolean isWorkFile(String component) {
    return component.startsWith(WORK_PREFIX) && WORK_NAME.matcher(component).matches();
  }

  /** Why no file system can hold this relative path, or null. */
  public static @Nullable String fileSystemProblem(String name) {
    for (String component : name.split("/", -1)) {
      if (component.isEmpty() || component.equals(".") || component.equals("..")) {
        return "a file system has no empty, \".\" or \"..\" path component";
      }
      if (component.indexOf('\0') >= 0) {
        return "a file name cannot hold a NUL character";
      }
      if (3 * component.length() > MAX_COMPONENT_BYTES
          && utf8Length(component) > MAX_COMPONENT_BYTES) {
        return "a file name is at most " + MAX_COMPONENT_BYTES + " bytes long";
      }
    }
    return null;
  }

  public static int utf8Length(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }

  /** Escapes every byte of the text's UTF-8 but ASCII's letters and digits, and these signs. */
  public static String percentEncoded(String text, String signs) {
    StringBuilder encoded = new StringBuilder(text.length() + 16);
    for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
      if (unit > 0 && (Character.isLetterOrDigit(unit) || signs.indexOf(unit) >= 0)) {
        encoded.append((char) unit);
      } else {
        HexFormat.of().withUpperCase().toHexDigits(encoded.append('%'), unit);
      }
    }
    return encoded.toString();
  }
}
