package dev.barge.store.hadoop.router;

import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.HadoopPaths;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Options;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces behind a router, over which one directory's files may be spread. A router renames
 * a file inside its subcluster, blind to what has the new name in the others. Readers would then
 * get either file.
 */
public interface Subclusters {

  /** Null if nothing is there. */
  @Nullable Entry find(String path) throws IOException;

  /** That of a file's first block, which stands for its subcluster. Null if it has none. */
  @Nullable String blockPool(String path) throws IOException;

  /** The router's own rename. */
  void renameWithin(String from, String to, Options.Rename option) throws IOException;

  void remove(String path) throws IOException;

  /** Whether a file can be renamed to this name in one step. */
  default boolean canReplace(String from, String to) throws IOException {
    Entry taken = find(to);
    return taken == null || (taken.size() > 0 && areTogether(from, to));
  }

  /** False if that cannot be told. */
  private boolean areTogether(String from, String to) throws IOException {
    try {
      String pool = blockPool(to);
      return pool != null && pool.equals(blockPool(from));
    } catch (IOException e) {
      // Blocks are shown only to a file's readers, and replacing it takes no such right.
      if (HadoopErrors.translate(to, e).kind() != StoreException.Kind.DENIED) {
        throw e;
      }
      return false;
    }
  }

  /** Refuses a name that any subcluster has, or else frees it in all. */
  default void renameAcross(String from, String to, Options.Rename option) throws IOException {
    Entry taken = find(to);
    if (taken == null) {
      renameWithin(from, to, option);
      return;
    }
    // After a reply was lost, what has the name is the file itself.
    Entry moving = find(from);
    if (moving == null) {
      throw new FileNotFoundException(from);
    }
    if (taken.isDirectory() || option != Options.Rename.OVERWRITE) {
      throw new FileAlreadyExistsException(to + " already exists");
    }
    if (taken.size() > 0 && moving.size() > 0 && areTogether(from, to)) {
      renameWithin(from, to, option);
    } else {
      swap(from, to);
    }
  }

  private void swap(String from, String to) throws IOException {
    List<String> old = new ArrayList<>();
    try {
      do {
        old.add(HadoopPaths.asideName(to));
        renameWithin(to, old.get(old.size() - 1), Options.Rename.NONE);
      } while (find(to) != null);
      renameWithin(from, to, Options.Rename.NONE);
    } catch (IOException e) {
      putBack(old.get(0), to, e);
      throw e;
    }
    for (String aside : old) {
      remove(aside);
    }
  }

  private void putBack(String aside, String path, IOException failure) throws StoreException {
    if (!Call.after(failure, false, () -> find(aside) == null || renameIfFree(aside, path))) {
      throw StoreException.failed(
          path,
          "cannot be replaced: %s. If the old file is missing, it is kept as %s."
              .formatted(StoreException.summary(failure), aside),
          failure);
    }
  }

  private boolean renameIfFree(String from, String to) throws IOException {
    if (find(to) != null) {
      return false;
    }
    renameWithin(from, to, Options.Rename.NONE);
    return true;
  }
}
