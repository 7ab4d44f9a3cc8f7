package dev.barge.store;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The one way to write each attribute's value: printable ASCII with no space, so that equal values
 * are equal text and fit any header. Users' buckets hold this text, so it can never change.
 */
public final class AttributeText {
  /** No ACL, no extended attributes, or no erasure coding. */
  public static final String NONE = "none";

  /** A NameNode has 48 bits for it. */
  private static final long MAX_BLOCK_BYTES = (1L << 48) - 1;

  private static final Pattern NAME = Pattern.compile("(?:[\\w.@-]|%[0-9A-F]{2})++");
  private static final Pattern NUMBER = Pattern.compile("0|-?[1-9]\\d{0,18}");
  private static final Pattern XATTR =
      Pattern.compile("((?:user|trusted|security|raw)\\.[^=]+)=([\\w-]*)");
  private static final Pattern ACL_ENTRY =
      Pattern.compile("(?:default:)?(?:(?:user|group):([^:]*)|mask:|other:):[r-][w-][x-]");

  private AttributeText() {}

  /** A name of a user, group, policy or extended attribute, with percent escapes. */
  public static String ofName(String name) {
    return Names.percentEncoded(name, "_.@-");
  }

  public static String name(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  /** Four octal digits. */
  public static String ofMode(int mode) {
    return Integer.toOctalString(010000 | (mode & 07777)).substring(1);
  }

  /** Names are given with their namespace, as in {@code user.origin}. */
  public static String ofXattrs(Map<String, byte[]> xattrs) {
    StringJoiner text = new StringJoiner(",").setEmptyValue(NONE);
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    new TreeMap<>(xattrs)
        .forEach((name, value) -> text.add(ofName(name) + "=" + base64.encodeToString(value)));
    return text.toString();
  }

  public static SortedMap<String, byte[]> xattrs(String text) {
    SortedMap<String, byte[]> xattrs = new TreeMap<>();
    if (!text.equals(NONE)) {
      for (String pair : text.split(",", -1)) {
        int equals = pair.indexOf('=');
        xattrs.put(
            name(pair.substring(0, equals)),
            Base64.getUrlDecoder().decode(pair.substring(equals + 1)));
      }
    }
    return xattrs;
  }

  /**
   * The mode that gives the group what an ACL gives it. With an ACL, a mode's group bits are the
   * mask, which may be more.
   */
  public static int modeWithoutAcl(int mode, String acl) {
    for (String entry : acl.split(",", -1)) {
      if (entry.startsWith("group::")) {
        int rights =
            (entry.charAt(7) == 'r' ? 040 : 0)
                | (entry.charAt(8) == 'w' ? 020 : 0)
                | (entry.charAt(9) == 'x' ? 010 : 0);
        return mode & (~070 | rights);
      }
    }
    return mode;
  }

  /** Whether Barge could have written this text. Anyone who can write to a bucket can write any. */
  public static boolean isSound(Attribute attribute, String text) {
    return switch (attribute) {
      case OWNER, GROUP, EC -> isName(text);
      case MODE -> text.matches("[0-7]{4}");
      case TIMES -> isNumber(text, Long.MIN_VALUE, Long.MAX_VALUE);
      case ACL -> text.equals(NONE) || (isList(text, AttributeText::isAclEntry) && hasBase(text));
      case XATTR ->
          text.equals(NONE)
              || (isList(text, AttributeText::isXattr) && ofXattrs(xattrs(text)).equals(text));
      case CHECKSUM -> text.matches("CRC32C?/[1-9]\\d{0,8}");
      case REPLICATION -> isNumber(text, 1, Short.MAX_VALUE);
      case BLOCKSIZE -> isNumber(text, 1, MAX_BLOCK_BYTES);
    };
  }

  private static boolean isNumber(String text, long least, long most) {
    try {
      return NUMBER.matcher(text).matches()
          && Long.parseLong(text) >= least
          && Long.parseLong(text) <= most;
    } catch (NumberFormatException tooLong) {
      return false;
    }
  }

  private static boolean isName(String text) {
    return NAME.matcher(text).matches()
        && ofName(name(text)).equals(text)
        && name(text).chars().noneMatch(Character::isISOControl);
  }

  private static boolean isList(String text, Predicate<String> isItem) {
    return Stream.of(text.split(",", -1)).allMatch(isItem);
  }

  private static boolean isAclEntry(String text) {
    Matcher entry = ACL_ENTRY.matcher(text);
    return entry.matches()
        && (entry.group(1) == null || entry.group(1).isEmpty() || isName(entry.group(1)));
  }

  private static boolean hasBase(String acl) {
    return acl.startsWith("user::") && acl.contains(",group::") && acl.contains(",other::");
  }

  private static boolean isXattr(String text) {
    Matcher pair = XATTR.matcher(text);
    return pair.matches() && isName(pair.group(1)) && pair.group(2).length() % 4 != 1;
  }
}
