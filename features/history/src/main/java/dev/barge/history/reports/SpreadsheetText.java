package dev.barge.history.reports;

import dev.barge.history.text.Printable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells text so that a spreadsheet keeps it as text, and a program can get it back. */
final class SpreadsheetText {
  private static final Pattern VALUE_IN_WORDS =
      Pattern.compile(
          "(?i)(?:true|false) *|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
              + "[ .,/-]*+\\d[\\d .,/:-]*+(?:[ap]m?)?");

  /** Where the list separator is a semicolon, a new cell starts after each. */
  private static final Pattern SEMICOLON_BEFORE_FORMULA = Pattern.compile(";(?=[ \"]*+[=+@-])");

  private SpreadsheetText() {}

  static String of(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return "";
    }
    String cell = Printable.of(text.replace("\\", "\\\\"));
    if (cell.indexOf(';') >= 0) {
      cell = SEMICOLON_BEFORE_FORMULA.matcher(cell).replaceAll("\\\\x3b");
    }
    int first = cell.codePointAt(0);
    boolean staysText =
        first == '/'
            || first == '_'
            || (Character.isLetter(first) && !VALUE_IN_WORDS.matcher(cell).matches());
    return staysText ? cell : "'" + cell;
  }
}
