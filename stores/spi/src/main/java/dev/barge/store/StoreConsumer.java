package dev.barge.store;

/** Does something with a value, and may fail as a store does. */
public interface StoreConsumer<T> {
  void accept(T value) throws StoreException;
}
