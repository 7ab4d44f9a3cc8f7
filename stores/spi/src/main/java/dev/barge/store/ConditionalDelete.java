package dev.barge.store;

/** A store that checks a file once more as it deletes it. */
public non-sealed interface ConditionalDelete extends Ability {

  /** Deletes a file as just seen. Fails with {@code CHANGED} if the store finds otherwise. */
  void deleteVersion(Entry file) throws StoreException;

  /** Any other store deletes what has the name. */
  static void deleteVersion(Store store, Entry file) throws StoreException {
    if (store.has(ConditionalDelete.class)) {
      store.as(ConditionalDelete.class).deleteVersion(file);
    } else {
      store.delete(file.path());
    }
  }
}
