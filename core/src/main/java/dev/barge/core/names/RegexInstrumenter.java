package dev.barge.core.names;

import java.util.regex.Pattern;

/**
 * Puts an empty look-ahead before each group of a regular expression. It changes no match, but has
 * the matcher ask for the text's length, which can be counted. Groups that match nothing in several
 * ways, as {@code (|)(|)} does, would otherwise backtrack for ever without reading a character.
 */
final class RegexInstrumenter {
  private static final String MARK = "(?=)";

  /** In quotes, comments and characters' names, a bracket is text. Those are left as they are. */
  private static final Pattern OTHER_SYNTAX =
      Pattern.compile("(?<!\\\\)(?:\\\\\\\\)*+\\\\[QN]|\\(\\?[a-zA-Z]*x");

  private RegexInstrumenter() {}

  /** The expression must be valid. */
  static String add(String regex) {
    if (OTHER_SYNTAX.matcher(regex).find()) {
      return regex;
    }
    StringBuilder marked = new StringBuilder();
    int classes = 0;
    int firstMember = -1;
    for (int i = 0, end; i < regex.length(); i = end) {
      end = endOfToken(regex, i);
      char first = regex.charAt(i);
      if (first == '[') {
        classes++;
        firstMember = end;
      } else if (first == '^' && i == firstMember && regex.charAt(i - 1) == '[') {
        firstMember = end;
      } else if (first == ']' && classes > 0 && i != firstMember) {
        classes--;
      } else if (first == '(' && classes == 0) {
        marked.append(MARK);
      }
      marked.append(regex, i, end);
    }
    return marked.toString();
  }

  private static int endOfToken(String regex, int start) {
    int length = regex.charAt(start) != '\\' ? 1 : regex.startsWith("c", start + 1) ? 3 : 2;
    return Math.min(start + length, regex.length());
  }
}
