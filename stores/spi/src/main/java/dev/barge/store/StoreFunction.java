package dev.barge.store;

/** Makes something of a value, and may fail as a store does. */
public interface StoreFunction<T, R> {
  R apply(T value) throws StoreException;
}
