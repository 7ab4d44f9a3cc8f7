package dev.barge.core.transfer;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether two files of one size are equal: by stored checksums, else by reading one, else
 * both.
 *
 * <p>Files of records that each end in their own CRC all have one CRC, whatever the records hold.
 * So where there is a sign of change, one 32-bit CRC is not taken as proof.
 */
final class Comparison {
  private final FileTask task;
  private final Side source;
  private final Side target;
  private final Consumer<Boolean> then;

  /** One of the two files, with the checksums that its store holds. */
  private record Side(
      Store store, Entry file, List<Checksum> stored, Consumer<Exception> onFailure) {}

  private Comparison(FileTask task, Side source, Side target, Consumer<Boolean> then) {
    this.task = task;
    this.source = source;
    this.target = target;
    this.then = then;
  }

  /** Compares the task's source with a file in its target. Neither callback may throw. */
  static void run(
      FileTask task, Entry copy, Consumer<Boolean> then, Consumer<Exception> onUnreadableCopy)
      throws StoreException {
    Side source =
        new Side(task.source(), task.file(), stored(task, task.source(), task.file()), task::fail);
    List<Checksum> stored;
    try {
      stored = stored(task, task.target(), copy);
    } catch (StoreException e) {
      onUnreadableCopy.accept(e);
      return;
    }
    new Comparison(task, source, new Side(task.target(), copy, stored, onUnreadableCopy), then)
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

  private void decide() {
    boolean suspect = sourceIsNewer();
    boolean crcAgrees = false;
    for (Checksum original : source.stored()) {
      for (Checksum copy : target.stored()) {
        Algorithm algorithm = copy.algorithm();
        if (algorithm != original.algorithm()) {
          continue;
        }
        boolean same = copy.equals(original);
        if (same ? !algorithm.isShort() : algorithm.provesDifference()) {
          then.accept(same);
          return;
        }
        crcAgrees |= same;
        suspect |= !same;
      }
    }
    if (crcAgrees && !suspect) {
      then.accept(true);
    } else {
      read(suspect);
    }
  }

  private boolean sourceIsNewer() {
    long copied = target.file().modifiedMillis();
    // Some stores keep whole seconds.
    return source.file().modifiedMillis() > (copied % 1000 == 0 ? copied + 999 : copied);
  }

  private void read(boolean suspect) {
    Checksum ofSource = usable(source, suspect);
    Checksum ofTarget = usable(target, suspect);
    // Reading from a bucket is the slower, and is billed.
    boolean targetIsCheaper =
        source.store().traits().slowStreams() && !target.store().traits().slowStreams();
    if (ofSource != null && (ofTarget == null || targetIsCheaper)) {
      readAgainst(target, ofSource);
    } else if (ofTarget != null) {
      readAgainst(source, ofTarget);
    } else {
      readBoth();
    }
  }

  private static @Nullable Checksum usable(Side side, boolean suspect) {
    for (Checksum stored : side.stored()) {
      if (!suspect || !stored.algorithm().isShort()) {
        return stored;
      }
    }
    return null;
  }

  private void readAgainst(Side side, Checksum stored) {
    skim(
        side,
        stored.algorithm(),
        sums -> {
          if (sums.wanted().equals(stored) || stored.algorithm().provesDifference()) {
            then.accept(sums.wanted().equals(stored));
          } else {
            readBoth();
          }
        });
  }

  /** By CRC32C and CRC32 together, which are as cheap as one and have no blind spot in common. */
  private void readBoth() {
    skim(
        source,
        Algorithm.CRC32,
        original ->
            skim(
                target,
                Algorithm.CRC32,
                copy ->
                    then.accept(
                        copy.crc32c().equals(original.crc32c())
                            && copy.wanted().equals(original.wanted()))));
  }

  private void skim(Side side, Algorithm algorithm, Parts.Then<Sums> next) {
    Skim.run(task.workplace(), side.store(), side.file(), algorithm, next, side.onFailure());
  }
}
