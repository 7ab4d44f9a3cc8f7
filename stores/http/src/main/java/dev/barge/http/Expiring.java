package dev.barge.http;

import java.util.concurrent.TimeUnit;

/** A token or key that lapses, with its times by this machine's clock. */
public record Expiring<T>(T value, long renewAtMillis, long expiresAtMillis) {
  public static final long NEVER = Long.MAX_VALUE;

  /** A request that starts with a token must have time to send its body. */
  private static final long EARLY_MILLIS = TimeUnit.MINUTES.toMillis(5);

  /** A machine's own server hands out the same token until shortly before it ends. */
  public static Expiring<String> ofToken(String text, long expiresAtMillis) {
    long early = Math.min(EARLY_MILLIS, (expiresAtMillis - System.currentTimeMillis()) / 2);
    return new Expiring<>(text, expiresAtMillis - early, expiresAtMillis);
  }

  @Override
  public String toString() {
    return "a credential";
  }
}
