package dev.barge.testkit.store;

import java.util.List;
import java.util.stream.Stream;

/** Names that URL encoding, globs, trimming or Unicode normalization would change. */
public final class OddNames {
  private static final List<String> COMMON =
      List.of(
          "a b",
          "a+b",
          "a%20b",
          "100%",
          "a#b",
          "a?b",
          "a&b=c",
          "end ",
          "a*",
          "[x]",
          "{a,b}",
          "a\\b",
          "caf\u00e9",
          "cafe\u0301",
          "\ud83d\ude00");

  private OddNames() {}

  /** The common ones, and those that only one test needs. */
  public static List<String> and(String... more) {
    return Stream.concat(COMMON.stream(), Stream.of(more)).toList();
  }
}
