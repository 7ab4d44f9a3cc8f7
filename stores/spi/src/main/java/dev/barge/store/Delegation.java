package dev.barge.store;

import java.io.Serializable;
import java.time.Duration;

/**
 * What lets another process act as this user in one store. It comes from {@link Delegating} and
 * goes to {@link Settings#accept}.
 *
 * @param store the store's identity; a later delegation for it replaces this one
 * @param secret ASCII text that only the store understands, to be guarded as a password is
 * @param refreshAfter when to hand out a new one, which is well before this one lapses
 */
public record Delegation(String store, String secret, Duration refreshAfter)
    implements Serializable {
  @Override
  public String toString() {
    return "a delegation for " + store;
  }
}
