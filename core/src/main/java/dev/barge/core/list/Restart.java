package dev.barge.core.list;

import org.jspecify.annotations.Nullable;

/**
 * Asks for a walk to be done again, since what it was planned from turned out not to count. From
 * the request on, the walk's listings may end early, so nothing more may be concluded from them.
 */
public final class Restart {
  private volatile @Nullable Request request;

  /**
   * Why.
   *
   * @param cause the start of a sentence for the user
   * @param routine whether it is of no interest unless something has already been reported
   */
  public record Request(String cause, boolean routine) {}

  public void request(Request why) {
    request = why;
  }

  /** Null unless it is requested. */
  public @Nullable Request requested() {
    return request;
  }

  public boolean isRequested() {
    return request != null;
  }
}
