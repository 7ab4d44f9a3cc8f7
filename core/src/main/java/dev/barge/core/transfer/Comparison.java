package dev.barge.core.transfer;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds out whether two files of one size are equal: by stored checksums, else by reading one, else
 * both. A target that cannot be examined counts as different.
 */
final class Comparison {
  private final FileTask task;
  private final Side source;
  private final Side target;
  private final Parts.Then<Boolean> then;

  /** One of the two files, with the checksums that its store holds. */
  private record Side(
      Store store, Entry file, List<Checksum> stored, Consumer<Exception> onFailure) {}

  private Comparison(FileTask task, Side source, Side target, Parts.Then<Boolean> then) {
    this.task = task;
    this.source = source;
    this.target = target;
    this.then = then;
  }

  /** Compares the task's source with a file in its target. {@code then} must not throw. */
  static void run(FileTask task, Entry copy, Consumer<Boolean> then) throws StoreException {
    Consumer<Exception> unequal = failure -> then.accept(false);
    Side source =
        new Side(task.source(), task.file(), stored(task, task.source(), task.file()), task::fail);
    List<Checksum> stored;
    try {
      stored = stored(task, task.target(), copy);
    } catch (StoreException e) {
      unequal.accept(e);
      return;
    }
    new Comparison(task, source, new Side(task.target(), copy, stored, unequal), then::accept)
        .decide();
  }

  private static List<Checksum> stored(FileTask task, Store store, Entry file)
      throws StoreException {
    return task.retrier()
        .call(
            store.uri(file.path()),
            attempt -> {
              attempt.expectServerWork(file.size());
              return store.storedChecksums(file);
            });
  }

  private void decide() throws StoreException {
    for (Checksum original : source.stored()) {
      for (Checksum copy : target.stored()) {
        if (copy.equals(original)
            || (copy.algorithm() == original.algorithm() && copy.algorithm().provesDifference())) {
          then.accept(copy.equals(original));
          return;
        }
      }
    }
    // Reading from a bucket is the slower, and is billed.
    boolean readTarget =
        target.stored().isEmpty()
            || (!source.stored().isEmpty()
                && source.store().traits().slowStreams()
                && !target.store().traits().slowStreams());
    if (readTarget && !source.stored().isEmpty()) {
      readAgainst(target, source);
    } else if (!target.stored().isEmpty()) {
      readAgainst(source, target);
    } else {
      skim(source, Algorithm.CRC32C, sums -> readAndCompare(target, sums));
    }
  }

  private void readAgainst(Side read, Side known) {
    Checksum stored = known.stored().get(0);
    skim(
        read,
        stored.algorithm(),
        sums -> {
          if (sums.wanted().equals(stored) || stored.algorithm().provesDifference()) {
            then.accept(sums.wanted().equals(stored));
          } else {
            readAndCompare(known, sums);
          }
        });
  }

  private void readAndCompare(Side side, Sums other) {
    skim(side, Algorithm.CRC32C, sums -> then.accept(sums.crc32c().equals(other.crc32c())));
  }

  private void skim(Side side, Algorithm algorithm, Parts.Then<Sums> next) {
    Skim.run(task.workplace(), side.store(), side.file(), algorithm, next, side.onFailure());
  }
}
