package dev.barge.store.azure;

import dev.barge.http.objects.Request;
import dev.barge.store.StoreException;

/** One way to prove who sends a request. */
interface Credentials extends AutoCloseable {
  Credentials NONE = (request, path) -> request.target(path);

  /** Adds what the request's headers need, and returns its path and query. */
  String authorize(Request request, String path) throws StoreException;

  /** What must follow the path of a second blob that a request names. */
  default String sourceQuery() {
    return "";
  }

  /** Hears that the server took a request. */
  default void accepted() {}

  /** Hears that the server did not believe a request, and tells why that is likely to be. */
  default Refusal refused(Request request, ServerClock clock) {
    return Refusal.WRONG;
  }

  @Override
  default void close() {}

  /** Why credentials were not believed. */
  enum Refusal {
    WRONG,
    EXPIRED,
    CLOCK_SKEW,
    /** They had lapsed, and the next request will have new ones. */
    RENEWED
  }
}
