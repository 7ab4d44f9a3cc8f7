package dev.barge.core.attributes;

import dev.barge.core.text.Digest;
import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * What the index keeps of a file's preserved attributes, so that a rerun need not ask a store whose
 * listing hides them: which were asked for, the source's listed time, which had values, and a
 * digest of those. A note that does not match costs a look at both files, and no more.
 */
final class AttributeNote implements Serializable {
  private static final Attribute[] ORDER = Attribute.values();
  private static final int MASK_DIGITS = 4;
  private static final int DIGEST_DIGITS = 16;

  private final String start;

  /** An object that gets new metadata may keep its version, but not its listed time. */
  AttributeNote(Set<Attribute> asked, Entry source) {
    start = mask(asked) + Long.toString(source.modifiedMillis(), Character.MAX_RADIX) + ".";
  }

  String of(Preserved values) {
    return start
        + mask(values.attributes())
        + Digest.of(List.of(values.text())).substring(0, DIGEST_DIGITS);
  }

  /** Whether the text was written for these attributes and this source. */
  boolean fits(String text) {
    return text.startsWith(start)
        && text.length() == start.length() + MASK_DIGITS + DIGEST_DIGITS
        && text.substring(start.length()).chars().allMatch(HexFormat::isHexDigit);
  }

  /** Whether a copy still has the values of a text that {@link #fits}. It may have others too. */
  boolean isMetBy(String text, Preserved ofCopy) {
    int mask = HexFormat.fromHexDigits(text, start.length(), start.length() + MASK_DIGITS);
    Set<Attribute> held = EnumSet.noneOf(Attribute.class);
    for (int i = 0; i < ORDER.length; i++) {
      if ((mask >> i & 1) != 0) {
        held.add(ORDER[i]);
      }
    }
    return of(ofCopy.only(held)).equals(text);
  }

  private static String mask(Set<Attribute> attributes) {
    int mask = 0;
    for (int i = 0; i < ORDER.length; i++) {
      mask |= attributes.contains(ORDER[i]) ? 1 << i : 0;
    }
    return HexFormat.of().toHexDigits((short) mask);
  }
}
