package dev.barge.store.hadoop.fs;

import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;

/** A user's trash, laid out as {@code hadoop fs -rm} has it. */
public final class HadoopTrash {
  private static final int PRIVATE = 0700;

  private HadoopTrash() {}

  /**
   * Moves a file to the trash, unless it is in it.
   *
   * @param root the trash's absolute path
   */
  public static boolean take(FsAdapter fs, String path, String root) throws IOException {
    String trash = Names.asDirectory(root.substring(1));
    if (path.startsWith(trash)) {
      return false;
    }
    String current = trash + "Current/";
    // Something that was deleted earlier may have the name, or that of a directory on the way.
    if (move(fs, path, current + path)
        || move(fs, path, current + System.currentTimeMillis() + "/" + path)) {
      return true;
    }
    throw StoreException.failed(path, "the file system refused to move it to " + root + ".");
  }

  private static boolean move(FsAdapter fs, String path, String to) throws IOException {
    try {
      return fs.makeDirectories(Names.withoutSlash(Names.parent(to)), PRIVATE)
          && fs.status(to) == null
          && fs.rename(path, to);
    } catch (IOException e) {
      if (FsErrors.explain(to, e).kind() == Kind.CONFLICT) {
        return false;
      }
      throw e;
    }
  }
}
