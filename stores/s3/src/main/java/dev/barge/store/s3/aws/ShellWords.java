package dev.barge.store.s3.aws;

import java.util.ArrayList;
import java.util.List;

/** Splits words as a POSIX shell does, with quotes and backslashes but no expansions. */
final class ShellWords {
  private ShellWords() {}

  /** Empty if a quote is not closed. */
  static List<String> of(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    char quote = 0;
    for (int i = 0; i <= text.length(); i++) {
      char next = i < text.length() ? text.charAt(i) : ' ';
      if (quote == 0 && Character.isWhitespace(next)) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      if (next == '\\' && i + 1 < text.length() && isEscapable(text.charAt(i + 1), quote)) {
        word.append(text.charAt(++i));
      } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
        quote = quote == 0 ? next : 0;
      } else {
        word.append(next);
      }
    }
    return quote == 0 ? words : List.of();
  }

  private static boolean isEscapable(char character, char quote) {
    return quote == 0 || (quote == '"' && (character == '"' || character == '\\'));
  }
}
