package dev.barge.store.s3.auth;

import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What requests are signed with.
 *
 * @param token only temporary keys have one
 */
public record AccessKeys(String id, String secret, @Nullable String token) {
  private static final Pattern PRINTABLE = Pattern.compile("[ -~]+");

  /** Checks keys that came from {@code source}, which an error names. */
  public static AccessKeys of(
      String source, @Nullable String id, @Nullable String secret, @Nullable String token)
      throws StoreException {
    if (id == null || secret == null || secret.isBlank()) {
      throw StoreException.invalid(source, "an access key and its secret key must both be set.");
    }
    if (!PRINTABLE.matcher(id + Objects.requireNonNullElse(token, "")).matches()) {
      throw StoreException.invalid(
          source, "the access key or session token holds a line break or a non-ASCII character.");
    }
    return new AccessKeys(id, secret, token);
  }

  public AccessKeys hiddenBy(Secrets secrets) {
    secrets.add(secret);
    if (token != null) {
      secrets.add(token);
    }
    return this;
  }

  /** In place of a record's equals, which is linked on first use at a cost in start-up time. */
  public boolean sameAs(@Nullable AccessKeys other) {
    return other != null
        && id.equals(other.id)
        && secret.equals(other.secret)
        && Objects.equals(token, other.token);
  }

  @Override
  public String toString() {
    return id;
  }
}
