package dev.barge.core.write;

import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Holds workers to the promise of {@code --shared-paths}, where the client would otherwise take
 * their word for a local file. Parts, tails and reads need no such check, since each names an
 * upload or a version that another disk does not have.
 */
final class SharedDisk {
  private SharedDisk() {}

  /** Fails unless the file that a worker wrote whole is on this machine too. */
  static void requireWritten(Destination target, String path, long size, String version)
      throws StoreException {
    if (isInDoubt(target)) {
      Entry here = target.tasks().statFile(target.store(), path);
      if (here == null
          || here.size() != size
          || !(version.isEmpty() || version.equals(here.version()))) {
        throw notShared(target, path, "wrote");
      }
    }
  }

  /** Fails if the name is as it was listed on this machine, though a worker found it not to be. */
  static void requireOvertaken(
      Destination target, String path, Precondition precondition, @Nullable Entry here)
      throws StoreException {
    if (isInDoubt(target) && precondition.holdsFor(here)) {
      throw notShared(target, path, "found");
    }
  }

  private static boolean isInDoubt(Destination target) {
    return target.tasks().isRemote() && !target.store().traits().isRemote();
  }

  private static StoreException notShared(Destination target, String path, String verb) {
    return StoreException.invalid(
        target.store().uri(path),
        "is not, on this machine, the file that a worker "
            + verb
            + ". With --shared-paths, every node must mount the same file system there.");
  }
}
