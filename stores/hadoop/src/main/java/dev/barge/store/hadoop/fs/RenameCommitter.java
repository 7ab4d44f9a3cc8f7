package dev.barge.store.hadoop.fs;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Precondition;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.HadoopPaths;
import dev.barge.store.hadoop.metadata.Versions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a work file its name, if the precondition holds. Hadoop's own way to rename over a file, on
 * most file systems, deletes the old one first. This moves it aside, and back if the new one does
 * not arrive.
 */
final class RenameCommitter {
  private final FsAdapter fs;
  private final String root;
  private final Versions versions;
  private final RequestGate gate;
  private volatile boolean renameRefusesTakenNames;

  RenameCommitter(FsAdapter fs, String root, Versions versions, RequestGate gate) {
    this.fs = fs;
    this.root = root;
    this.versions = versions;
    this.gate = gate;
  }

  /** Returns whether it took one atomic step, which keeps the file's version. */
  boolean move(String work, String path, Precondition precondition) throws IOException {
    if (fs.hasAtomicRename(work)) {
      moveAtomically(work, path, precondition);
      return true;
    }
    if (checkPrecondition(path, precondition) == null) {
      moveToFreeName(work, path);
    } else if (renameRefusesTakenNames) {
      swap(work, path);
    } else if (!tryRename(work, path)) {
      checkPrecondition(path, precondition);
      swap(work, path);
      renameRefusesTakenNames = true;
    }
    return false;
  }

  private void moveAtomically(String work, String path, Precondition precondition)
      throws IOException {
    if (precondition.file() != null) {
      checkPrecondition(path, precondition);
    }
    try {
      fs.renameAtomically(work, path, HadoopPaths.renameOption(precondition));
    } catch (IOException e) {
      if (!Thread.currentThread().isInterrupted()) {
        oldFile(path);
      }
      throw HadoopErrors.isNameTaken(e) ? StoreException.preconditionFailed(root + path) : e;
    }
  }

  /** Returns the file that has the name. */
  private @Nullable Entry checkPrecondition(String path, Precondition precondition)
      throws IOException {
    Entry listed = precondition.file();
    Entry now;
    try {
      now = listed == null ? oldFile(path) : notADirectory(fs.restat(listed.at(path)));
    } catch (FileNotFoundException e) {
      now = null;
    }
    // Not every listing tells that a file is open, so it need not have been opened since.
    if (listed != null && !listed.isOpen() && now != null && now.isOpen()) {
      throw new StoreException(
          Kind.PRECONDITION_FAILED,
          root + path,
          "is open for writing, and is not replaced. Run again once its writer has closed it.");
    }
    precondition.require(root + path, now == null ? null : versions.of(now));
    return now;
  }

  private @Nullable Entry oldFile(String path) throws IOException {
    return notADirectory(fs.status(path));
  }

  /** A rename would move the file into a directory. */
  private @Nullable Entry notADirectory(@Nullable Entry old) throws StoreException {
    if (old != null && old.isDirectory()) {
      throw StoreException.isADirectory(root + Names.withoutSlash(old.path()));
    }
    return old;
  }

  /** File systems refuse a taken name in many ways. Any other trouble will show again. */
  private boolean tryRename(String work, String path) throws IOException {
    try {
      return fs.rename(work, path) && fs.status(work) == null;
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted() || fs.status(work) == null) {
        throw e;
      }
      return false;
    }
  }

  private void rename(String from, String to) throws IOException {
    if (!fs.rename(from, to)) {
      throw refused(from);
    }
  }

  private IOException refused(String path) {
    return new IOException("The file system refused to rename " + root + path);
  }

  /** For a name that was just seen to be free. Whoever has taken it since keeps it. */
  private void moveToFreeName(String work, String path) throws IOException {
    try {
      if (fs.rename(work, path)) {
        return;
      }
    } catch (IOException | RuntimeException e) {
      if (!HadoopErrors.isNameTaken(e)) {
        Call.after(e, false, () -> removePiece(work, path));
        throw e;
      }
    }
    throw oldFile(path) != null ? StoreException.preconditionFailed(root + path) : refused(work);
  }

  /**
   * A rename that is really a copy may break off, and leave a piece under the new name. Only its
   * bytes tell that from another writer's file.
   */
  private boolean removePiece(String work, String path) throws IOException {
    Entry piece = oldFile(path);
    Entry whole = piece == null ? null : fs.status(work);
    return piece != null
        && whole != null
        && piece.size() <= whole.size()
        && (piece.size() == 0 || start(piece, piece.size()).equals(start(whole, piece.size())))
        && fs.delete(path);
  }

  private Checksum start(Entry file, long length) throws IOException {
    try (InputStream in = fs.open(file, new ByteRange(0, length))) {
      return Checksum.crc32cOf(in, length, gate);
    }
  }

  private void swap(String work, String path) throws IOException {
    String aside = HadoopPaths.asideName(path);
    boolean movedAside = false;
    try {
      rename(path, aside);
      movedAside = true;
      moveToFreeName(work, path);
    } catch (IOException | RuntimeException e) {
      if (!recover(work, path, aside, movedAside, e)) {
        throw e;
      }
    }
    if (!fs.delete(aside) && fs.status(aside) != null) {
      throw StoreException.failed(
          root + path,
          "was replaced, but the old file cannot be deleted. It is now " + root + aside + ".");
    }
  }

  /** Returns true if the new file did arrive. Otherwise the old one has its name again. */
  private boolean recover(
      String work, String path, String aside, boolean movedAside, Exception failure)
      throws StoreException {
    Recovery recovery =
        Call.after(failure, Recovery.FAILED, () -> tryToRecover(work, path, aside, movedAside));
    if (recovery != Recovery.FAILED) {
      return recovery == Recovery.REPLACED;
    }
    throw StoreException.failed(
        root + path,
        "cannot be replaced: "
            + (failure instanceof StoreException known && known.kind() == Kind.PRECONDITION_FAILED
                ? "something else took its name meanwhile"
                : StoreException.summary(failure))
            + ". If the old file is missing or cut short, it is kept as "
            + root
            + aside
            + ".",
        failure);
  }

  private enum Recovery {
    REPLACED,
    RESTORED,
    FAILED
  }

  private Recovery tryToRecover(String work, String path, String aside, boolean movedAside)
      throws IOException {
    if (fs.status(aside) == null) {
      return Recovery.RESTORED;
    }
    if (oldFile(path) == null) {
      rename(aside, path);
      return Recovery.RESTORED;
    }
    if (fs.status(work) == null) {
      return Recovery.REPLACED;
    }
    if (!movedAside) {
      removePiece(path, aside);
    }
    return fs.status(aside) == null ? Recovery.RESTORED : Recovery.FAILED;
  }
}
