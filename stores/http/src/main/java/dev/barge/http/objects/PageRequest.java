package dev.barge.http.objects;

import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of a listing.
 *
 * @param oneLevel keys with a further slash are folded into directories
 * @param keys the most that the page may hold
 * @param after the listing has only keys that sort after this; empty for all
 * @param token from the page before; null for the first
 */
public record PageRequest(
    String prefix, boolean oneLevel, int keys, String after, @Nullable String token) {
  public @Nullable String delimiter() {
    return oneLevel ? "/" : null;
  }

  public @Nullable String prefixOrNull() {
    return prefix.isEmpty() ? null : prefix;
  }

  /** Null unless this is a first page that starts after a key. */
  public @Nullable String startAfter() {
    return token != null || after.isEmpty() ? null : after;
  }
}
