package dev.barge.store;

import java.util.List;
import java.util.Set;

/** Deletes many files in one request. */
public non-sealed interface BulkDelete extends Ability {

  /**
   * Deletes what it can of up to 1,000 files, as {@link ConditionalDelete} would, and returns their
   * paths. The caller deletes the rest one by one, which also tells why they were left.
   */
  Set<String> deleteTogether(List<Entry> files) throws StoreException;
}
