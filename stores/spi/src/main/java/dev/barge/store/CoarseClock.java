package dev.barge.store;

/** A store whose versions rest on timestamps, which two edits may share. */
public non-sealed interface CoarseClock extends Ability {

  /**
   * For how long after this version was seen an edit could still go unnoticed, because the store's
   * clock had not ticked. What is read after that is the version's final content.
   */
  long settleMillis(Entry file);

  static long settleMillis(Store store, Entry file) {
    return store.has(CoarseClock.class) ? store.as(CoarseClock.class).settleMillis(file) : 0;
  }
}
