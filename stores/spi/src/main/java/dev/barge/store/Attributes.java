package dev.barge.store;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What travels with a file's bytes. Each store keeps what it has a place for.
 *
 * @param contentHeaders such as {@code content-encoding}, by lower-case name
 * @param preserved what a store tells, or what a copy must have exactly or else fail
 * @param modifiedMillis the time to give a copy if the store lets it be set
 * @param accessDamaged the record of who may read it is unreadable, so {@code access} is a guess
 * @param tags for a new object. Those of one that is read are not here: see {@link Store#tags}
 */
public record Attributes(
    @Nullable Access access,
    Map<String, String> contentHeaders,
    Map<String, String> userMetadata,
    Preserved preserved,
    @Nullable Long modifiedMillis,
    boolean accessDamaged,
    Map<String, String> tags)
    implements Serializable {

  public Attributes(
      @Nullable Access access,
      Map<String, String> contentHeaders,
      Map<String, String> userMetadata) {
    this(access, contentHeaders, userMetadata, Preserved.NONE, null, false, Map.of());
  }

  public static Attributes of(@Nullable Access access) {
    return new Attributes(access, Map.of(), Map.of());
  }

  /** These values, and nothing else. */
  public static Attributes only(Preserved values) {
    return of(null).preserving(values);
  }

  public Attributes withAccess(@Nullable Access newAccess) {
    return new Attributes(
        newAccess, contentHeaders, userMetadata, preserved, modifiedMillis, accessDamaged, tags);
  }

  public Attributes withHeaders(Map<String, String> headers) {
    return new Attributes(
        access, headers, userMetadata, preserved, modifiedMillis, accessDamaged, tags);
  }

  public Attributes preserving(Preserved values) {
    return new Attributes(
        access, contentHeaders, userMetadata, values, modifiedMillis, accessDamaged, tags);
  }

  public Attributes modifiedAt(@Nullable Long millis) {
    return new Attributes(
        access, contentHeaders, userMetadata, preserved, millis, accessDamaged, tags);
  }

  public Attributes tagged(Map<String, String> newTags) {
    return new Attributes(
        access, contentHeaders, userMetadata, preserved, modifiedMillis, accessDamaged, newTags);
  }
}
