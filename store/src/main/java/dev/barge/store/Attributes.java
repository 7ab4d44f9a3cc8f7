package dev.barge.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What travels with a file's bytes. Each store keeps what it has a place for.
 *
 * @param contentHeaders such as {@code content-encoding}, by lower-case name
 */
public record Attributes(
    @Nullable Access access, Map<String, String> contentHeaders, Map<String, String> userMetadata) {

  public static Attributes of(@Nullable Access access) {
    return new Attributes(access, Map.of(), Map.of());
  }

  public Attributes withAccess(@Nullable Access newAccess) {
    return new Attributes(newAccess, contentHeaders, userMetadata);
  }
}
