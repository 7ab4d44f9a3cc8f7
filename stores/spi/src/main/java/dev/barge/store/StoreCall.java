package dev.barge.store;

/** Finds or makes something, and may fail as a store does. */
public interface StoreCall<T> {
  T run() throws StoreException;
}
