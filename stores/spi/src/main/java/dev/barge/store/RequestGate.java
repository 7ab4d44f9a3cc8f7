package dev.barge.store;

/** Counts the requests of one side of a job, and keeps them to its cap. */
public interface RequestGate {
  RequestGate OPEN = requests -> {};

  /** Returns once this many requests may be sent. */
  void pass(int requests) throws StoreException;

  /** Tells of bytes that a store read for its own use, and waits if the bandwidth is spent. */
  default void received(int bytes) throws StoreException {}
}
