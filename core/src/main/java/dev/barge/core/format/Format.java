package dev.barge.core.format;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a file holds, as far as its first bytes tell. */
public enum Format {
  EMPTY("empty"),
  /** A record a line. */
  TEXT("text"),
  /** Text in which a line that is no row may come before the rows. */
  TITLED(
      "text that may start with a header or a title (--csv-header merges files with one header line and nothing above it, and --no-header those with none; give it before a file is first copied)"),
  UNCLOSED("text that ends inside a quoted field"),
  PARQUET("Parquet that cannot be joined"),
  /** ORC, Avro and the like, which compress inside. */
  CONTAINER("ORC, Avro or another container"),
  /** In a way that its name does not tell, or that Barge does not read. */
  COMPRESSED("compressed in an unknown way"),
  /** Text that is one value, over all its lines. */
  DOCUMENT("a JSON or XML document"),
  BINARY("not text");

  /** How much of a file is judged. */
  public static final int TELLING_BYTES = 8192;

  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
  private static final List<String> CONTAINERS =
      List.of("PARE", "ORC", "Obj\u0001", "SEQ", "RCF", "ARROW1");
  private static final Pattern PACKED =
      Pattern.compile(
          "\\x1f[\\x8b\\x9d]|\\x28\\xb5\\x2f\\xfd|BZh[1-9](?:1AY&SY|\\x17rE8P)|\\x04\\x22\\x4d\\x18"
              + "|\\x89LZO|\\xfd7zXZ|PK\\x03\\x04|7z\\xbc\\xaf|\\xff\\x06\\x00\\x00sNaPpY|\\x82SNAPPY");
  private static final Pattern ONE_VALUE =
      Pattern.compile("<[?!A-Za-z_\\x80-\\xff]|%PDF-|\\[\\s*+\\{");
  private static final Pattern CONTAINER_NAME =
      Pattern.compile("(?i)\\.(?:orc|avro|seq|rc|arrow|feather)\\z");
  private static final Pattern PARQUET_NAME = Pattern.compile("(?i)\\.(?:parquet|parq|pqt)\\z");
  private static final Pattern PACKED_NAME =
      Pattern.compile("\\.(?:lzo_deflate|xz|lzma|br|zip|tgz|Z|lzo\\.index)\\z");

  /** A bit for each control character that text does not have. Hive separates fields by 1 to 8. */
  private static final int NOT_IN_TEXT = 0b0000_0011_1111_1111_1100_0000_0000_0001;

  private final String description;

  Format(String description) {
    this.description = description;
  }

  /** What a file's name says that it is, if it is sure to be no text. */
  public static @Nullable Format ofName(String name) {
    return PARQUET_NAME.matcher(name).find()
        ? PARQUET
        : CONTAINER_NAME.matcher(name).find()
            ? CONTAINER
            : PACKED_NAME.matcher(name).find() ? COMPRESSED : null;
  }

  public static Format of(byte[] head, int length) {
    if (length == markBytes(head, length)) {
      return EMPTY;
    }
    String start = new String(head, 0, Math.min(length, 64), StandardCharsets.ISO_8859_1);
    if (PACKED.matcher(start).lookingAt()) {
      return COMPRESSED;
    }
    if (!isBinary(head, Math.min(length, TELLING_BYTES))) {
      return isDocument(head, length) ? DOCUMENT : TEXT;
    }
    return start.startsWith("PAR1")
        ? PARQUET
        : CONTAINERS.stream().anyMatch(start::startsWith) ? CONTAINER : BINARY;
  }

  private static boolean isDocument(byte[] head, int length) {
    int from = markBytes(head, length);
    while (from < length && Character.isWhitespace(head[from])) {
      from++;
    }
    String start = new String(head, from, Math.min(length - from, 64), StandardCharsets.ISO_8859_1);
    return ONE_VALUE.matcher(start).lookingAt()
        || ((start.startsWith("{") || start.startsWith("[")) && outlastsLine(head, from, length));
  }

  /** Whether the bracket at {@code from} is still open at the end of its line. */
  private static boolean outlastsLine(byte[] head, int from, int length) {
    int depth = 0;
    boolean quoted = false;
    for (int i = from; i < length; i++) {
      byte unit = head[i];
      if (unit == '\n' || unit == '\r') {
        return true;
      } else if (unit == '"') {
        quoted = !quoted;
      } else if (quoted) {
        i += unit == '\\' ? 1 : 0;
      } else if (unit == '{' || unit == '[') {
        depth++;
      } else if ((unit == '}' || unit == ']') && --depth == 0) {
        return false;
      }
    }
    return false;
  }

  private static boolean isBinary(byte[] head, int length) {
    for (int i = 0; i < length; i++) {
      if ((head[i] & 0xe0) == 0 && (NOT_IN_TEXT >>> head[i] & 1) != 0) {
        return true;
      }
    }
    return false;
  }

  /** The length of the UTF-8 byte-order mark that the bytes start with, or 0. */
  public static int markBytes(byte[] head, int length) {
    int mark = BYTE_ORDER_MARK.length();
    return length >= mark
            && new String(head, 0, mark, StandardCharsets.ISO_8859_1).equals(BYTE_ORDER_MARK)
        ? mark
        : 0;
  }

  /** Whether readers open such a file by its own format, whatever its suffix. */
  public boolean isContainer() {
    return this == PARQUET || this == CONTAINER;
  }

  /** Why such a file is not merged. */
  public String description() {
    return description;
  }
}
