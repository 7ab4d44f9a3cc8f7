package dev.barge.core.execute;

import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Promise;
import dev.barge.core.write.PrefixReuse;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;

/** Gets a source's own bytes under their name. One may spare the job the sending of all of them. */
public interface Sender {
  Sender PLAIN =
      file ->
          file.write(file.content(file.source(), PrefixReuse.NONE), file.attributePolicy()).run();

  /** The file's directory exists, and what it replaces is backed up. */
  Promise<Receipt> send(TargetFile file) throws StoreException;

  /** Whether this is a deletion that the sender has already made and reported. */
  default boolean hasReported(Outcome outcome) {
    return false;
  }

  /**
   * Tries a shortcut, which ends in what is left to do. If it fails, and the job has not stopped,
   * the long way is left.
   */
  static Promise<Receipt> tryFirst(
      TargetFile file,
      Promise.Start<Promise.Start<Receipt>> shortcut,
      Promise.Stage<StoreException, Promise<Receipt>> longWay) {
    return Promise.start(shortcut)
        .recover(
            file.source().uri(),
            reason ->
                reason.kind() == StoreException.Kind.CANCELLED
                    ? Promise.failed(reason)
                    : Promise.of(() -> longWay.apply(reason)))
        .then(Promise.Start::run);
  }
}
