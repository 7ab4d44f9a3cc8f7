package dev.barge.store;

/** Does something, and may fail as a store does. */
public interface StoreAction {
  void run() throws StoreException;
}
