package dev.barge.testkit.objectstore;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One element of a reply, built child by child. */
final class Xml {
  static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final String name;
  private final StringBuilder children = new StringBuilder();

  Xml(String name) {
    this.name = name;
  }

  /** Replaces what XML 1.0 cannot carry, for text that a client has no use for. */
  static String printable(String text) {
    return text.replaceAll("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]", "?");
  }

  Xml add(Xml child) {
    children.append(child);
    return this;
  }

  /** Adds nothing for null. Like S3, it writes control characters that parsers then refuse. */
  Xml add(String child, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    String text = value instanceof Instant time ? TIME.format(time) : value.toString();
    children.append('<').append(child).append('>');
    for (int index = 0; index < text.length(); index++) {
      char c = text.charAt(index);
      switch (c) {
        case '<' -> children.append("&lt;");
        case '>' -> children.append("&gt;");
        case '&' -> children.append("&amp;");
        case '"' -> children.append("&quot;");
        default -> {
          if (c < ' ') {
            children.append("&#x").append(Integer.toHexString(c)).append(';');
          } else {
            children.append(c);
          }
        }
      }
    }
    children.append("</").append(child).append('>');
    return this;
  }

  Xml addChecksum(@Nullable StoredChecksum checksum) {
    return checksum == null ? this : add(checksum.algorithm().element(), checksum.value());
  }

  @Override
  public String toString() {
    return "<" + name + ">" + children + "</" + name + ">";
  }
}
