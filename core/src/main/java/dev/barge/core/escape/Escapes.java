package dev.barge.core.escape;

import dev.barge.store.Names;
import dev.barge.store.Store;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each path with one that a store can hold. A character that it refuses becomes its code
 * point between tildes, as in {@code 12~3A~30}, and a component that is refused as a whole, such as
 * {@code ..}, gets two tildes. A name that would pass for an escaped one is escaped too, and no
 * other changes. Users' stores hold these spellings, so they can never change.
 */
public record Escapes(Rules rules) {
  /** Changes no path. */
  public static final Escapes NONE = new Escapes((directory, name) -> null);

  private static final char MARK = '~';
  private static final String NOTHING = "~~";
  private static final Pattern ESCAPE = Pattern.compile("~([0-9A-F]{0,5})~");

  /** As {@link Store#nameProblem}. */
  public interface Rules {
    @Nullable String nameProblem(String directory, String name);
  }

  /** The spelling of a path in the store. */
  public String stored(String path) {
    return eachComponent(path, this::needsNoLook, this::storedComponent);
  }

  /** The reverse of {@link #stored}. */
  public String original(String path) {
    return eachComponent(path, text -> text.indexOf(MARK) < 0, this::originalComponent);
  }

  /** What keeps the store from holding a name even if it is escaped, or null. */
  public @Nullable String problem(String directory, String name) {
    String above = stored(directory);
    // The name's last component may be an empty one.
    String whole = Names.withoutSlash(stored(directory + name + "/"));
    return rules.nameProblem(above, whole.substring(above.length()));
  }

  /** A text with which all keys start in the store whose originals start with this one. */
  String storedPrefix(String prefix) {
    int start = prefix.lastIndexOf('/') + 1;
    int end = start;
    while (end < prefix.length() && isKept(prefix.codePointAt(end))) {
      end = prefix.offsetByCodePoints(end, 1);
    }
    return stored(prefix.substring(0, start)) + prefix.substring(start, end);
  }

  private interface Respelling {
    String of(String component, boolean isFirst);
  }

  private static String eachComponent(
      String path, Predicate<String> isPlain, Respelling respelling) {
    String name = Names.withoutSlash(path);
    if (path.isEmpty() || isPlain.test(name)) {
      return path;
    }
    String[] components = name.split("/", -1);
    for (int i = 0; i < components.length; i++) {
      components[i] = respelling.of(components[i], i == 0);
    }
    return String.join("/", components) + path.substring(name.length());
  }

  private boolean needsNoLook(String path) {
    return path.indexOf(MARK) < 0 && rules.nameProblem("", path) == null;
  }

  private String storedComponent(String name, boolean isFirst) {
    return needsEscape(name, isFirst) ? escaped(name) : name;
  }

  private String originalComponent(String stored, boolean isFirst) {
    String name =
        ESCAPE
            .matcher(stored)
            .replaceAll(
                escape ->
                    escape.group(1).isEmpty()
                        ? ""
                        : Matcher.quoteReplacement(
                            Character.toString(Integer.parseInt(escape.group(1), 16))));
    return !name.equals(stored) && escaped(name).equals(stored) && needsEscape(name, isFirst)
        ? name
        : stored;
  }

  private boolean needsEscape(String name, boolean isFirst) {
    // On Windows the first is a drive.
    boolean isHeld = holds(name) || (isFirst && rules.nameProblem("", name) == null);
    return isHeld ? !originalComponent(name, isFirst).equals(name) : holds(escaped(name));
  }

  private String escaped(String name) {
    StringBuilder text = new StringBuilder();
    name.codePoints()
        .forEach(
            point ->
                text.append(isKept(point) ? Character.toString(point) : "~%02X~".formatted(point)));
    String spelt = text.toString();
    // Only Windows minds how a name starts, as with con.txt.
    return holds(spelt)
        ? spelt
        : holds(spelt + NOTHING) ? spelt + NOTHING : NOTHING + spelt + NOTHING;
  }

  private boolean isKept(int codePoint) {
    return codePoint != MARK && holds("x" + Character.toString(codePoint) + "x");
  }

  private boolean holds(String component) {
    return rules.nameProblem("x/", component) == null;
  }
}
