package dev.barge.core.execute;

import dev.barge.core.read.Fingerprint;
import dev.barge.core.runtime.Promise;
import dev.barge.core.write.Producer;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;

/**
 * Makes the changes that steps come to, once all looks and checks are done. A dry run is an
 * executor with a writer that only counts them.
 */
public interface TargetWriter {
  /**
   * A file that was made of others.
   *
   * @param inputs of each input, as it was read; empty in a dry run
   */
  record Produced(Entry file, Receipt receipt, List<Fingerprint> inputs) {}

  /** Whether the target really changes, so that what was written can be looked at. */
  boolean writes();

  Promise<Receipt> copy(TargetFile file) throws StoreException;

  Promise<Produced> produce(TargetFile file, Producer producer, Map<String, String> tags)
      throws StoreException;

  Promise<AttributeUpdate.Result> update(Entry copy, Promise.Start<AttributeUpdate.Result> update)
      throws StoreException;

  void createDirectory(Directory directory) throws StoreException;

  /** The file at this path is now verified, so what was noted of an earlier one is void. */
  default void verified(String path) {}
}
