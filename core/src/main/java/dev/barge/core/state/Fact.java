package dev.barge.core.state;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kind of value that the state keeps, once or for each of many subjects. Users' files hold the
 * kind and the text, so neither can change without a migration.
 *
 * @param parse gives null for a text that is no such value
 */
public record Fact<T>(
    String kind, Function<T, String> format, Function<String, @Nullable T> parse) {
  public static Fact<String> text(String kind) {
    return new Fact<>(kind, value -> value, text -> text);
  }

  /** One that a subject has or has not. */
  public static Fact<Boolean> flag(String kind) {
    return new Fact<>(kind, set -> "", text -> true);
  }

  public static Fact<Long> number(String kind) {
    return new Fact<>(
        kind, String::valueOf, text -> text.matches("\\d{1,18}") ? Long.valueOf(text) : null);
  }
}
