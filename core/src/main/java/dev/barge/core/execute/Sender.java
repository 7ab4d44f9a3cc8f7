package dev.barge.core.execute;

import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Promise;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;

/** Gets a source's own bytes under their name. One may spare the job the sending of all of them. */
public interface Sender {
  Sender PLAIN = TargetFile::copySource;

  /** The file's directory exists, and what it replaces is backed up. */
  Promise<Receipt> send(TargetFile file) throws StoreException;

  /** Whether this is a deletion that the sender has already made and reported. */
  default boolean hasReported(Outcome outcome) {
    return false;
  }
}
