package dev.barge.core.merging;

import dev.barge.core.format.Format;
import dev.barge.core.text.Digest;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a text file starts with.
 *
 * @param headerEnd where its rows start, after any byte-order mark and the header that it is said
 *     to have
 * @param likeness equal for files that can be joined in the same way
 * @param lead its first row, if that could be a header or a title
 */
record TextStart(Format format, int headerEnd, String likeness, @Nullable Lead lead) {
  /** The longest header. */
  static final int BYTES = 64 * 1024;

  /** The likeness of a file that cannot be joined as it is compressed, for its byte-order mark. */
  static final String MARKED = "marked";

  private static final Pattern NUMBER = Pattern.compile("\"?[-+]?\\d[-\\d.,:/ TZ]*+\"?");

  /**
   * A first row that starts with a word, as one of columns named for years does too. If several
   * files have it, and any has rows below it, it is in doubt.
   */
  record Lead(long digest, boolean hasMore) implements Serializable {}

  /** A record, and where the next starts. */
  private record Line(String text, int next) {}

  /**
   * {@code head} is the first {@link #BYTES} of the content, or all of it.
   *
   * @param wary whether to look for a header or a title where the rows should start
   */
  static TextStart of(byte[] head, int length, Join.Mode mode, boolean wary) {
    Format format = Format.of(head, length);
    int start = Format.markBytes(head, length);
    String likeness = start > 0 && mode == Join.Mode.RAW ? MARKED : "";
    if (format != Format.TEXT || (!wary && mode != Join.Mode.HEADED)) {
      return new TextStart(format, start, likeness, null);
    }
    Line first = lineAt(head, start, length);
    boolean doubted = false;
    if (mode == Join.Mode.HEADED) {
      if (first == null) {
        return new TextStart(Format.BINARY, start, "", null);
      }
      String header = first.text();
      likeness = Digest.of(List.of(header));
      start = first.next();
      first = lineAt(head, start, length);
      doubted = first != null && !isHeaderOf(header, first.text());
    }
    Lead lead = null;
    if (first != null && startsWithWord(first.text())) {
      Line second = lineAt(head, first.next(), length);
      doubted |=
          second != null
              && (namesDelimiter(first.text()) || namesNumbers(first.text(), second.text()));
      String digest = Digest.of(List.of(first.text()));
      lead =
          new Lead(
              Long.parseUnsignedLong(digest, 0, 16, 16),
              second != null && !second.text().equals(first.text()));
    }
    return new TextStart(doubted ? Format.TITLED : format, start, likeness, lead);
  }

  /** A title has another number of fields than the line below it, or is padded with empty ones. */
  private static boolean isHeaderOf(String header, String row) {
    List<String> names = fields(header, delimiterOf(header));
    char delimiter = delimiterOf(names.size() > 1 ? header : row);
    return !header.isBlank()
        && !namesDelimiter(header)
        && names.size() == fields(row, delimiter).size()
        && (names.size() == 1 || names.stream().skip(1).anyMatch(name -> !name.isEmpty()));
  }

  /** Excel's {@code sep=;}. */
  private static boolean namesDelimiter(String line) {
    return line.length() <= 8 && line.replace("\"", "").regionMatches(true, 0, "sep=", 0, 4);
  }

  private static boolean namesNumbers(String words, String row) {
    char delimiter = delimiterOf(words);
    List<String> names = fields(words, delimiter);
    List<String> values = fields(row, delimiter);
    return values.size() == names.size()
        && names.stream().allMatch(TextStart::isWord)
        && values.stream().anyMatch(value -> NUMBER.matcher(value).matches());
  }

  /** A line of JSON is a row, and so is one that starts like a number or a date. */
  private static boolean startsWithWord(String line) {
    return !line.isBlank() && !line.startsWith("{") && !line.startsWith("[") && isWord(line);
  }

  private static boolean isWord(String field) {
    return !NUMBER.matcher(field.strip()).lookingAt();
  }

  private static char delimiterOf(String line) {
    char best = Quoting.DELIMITERS.charAt(0);
    int most = 1;
    for (int i = 0; i < Quoting.DELIMITERS.length(); i++) {
      char delimiter = Quoting.DELIMITERS.charAt(i);
      int count = line.indexOf(delimiter) < 0 ? 1 : fields(line, delimiter).size();
      if (count > most) {
        most = count;
        best = delimiter;
      }
    }
    return best;
  }

  private static List<String> fields(String line, char delimiter) {
    List<String> fields = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i < line.length(); i++) {
      char unit = line.charAt(i);
      if (unit == '"' && line.charAt(start) == '"') {
        quoted = !quoted;
      } else if (unit == delimiter && !quoted) {
        fields.add(line.substring(start, i).strip());
        start = i + 1;
      }
    }
    fields.add(line.substring(start).strip());
    return fields;
  }

  /** Null if none starts here and ends in time. */
  private static @Nullable Line lineAt(byte[] head, int start, int length) {
    Quoting quoting = new Quoting();
    int end = start;
    for (; end < length && (quoting.isOpen() || (head[end] != '\n' && head[end] != '\r')); end++) {
      quoting.pass(head[end]);
    }
    // With a quote that never closes, all of a file would be dropped as its header.
    if (start == length || quoting.isOpen() || end >= BYTES - 1) {
      return null;
    }
    int next = end + 1 < length && head[end] == '\r' && head[end + 1] == '\n' ? end + 2 : end + 1;
    return new Line(
        new String(head, start, end - start, StandardCharsets.ISO_8859_1), Math.min(next, length));
  }
}
