package dev.barge.store.local;

import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Renames files under a precondition. Java has no rename that refuses a taken name in one step. */
final class LocalRenames {
  private static final int MAX_REMEMBERED_INODES = 100_000;

  /** Replacing one name of a file moves the change time under all its other names. */
  private final Set<String> inodesThatLostAName = ConcurrentHashMap.newKeySet();

  void move(Path from, Path to, Precondition precondition) throws IOException {
    if (precondition.equals(Precondition.ABSENT) && moveByLink(from, to)) {
      return;
    }
    if (precondition.applies()) {
      lookLast(to, precondition);
    }
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
  }

  /** False, with nothing done, where there can be no hard link. */
  private static boolean moveByLink(Path from, Path to) throws IOException {
    if (!Files.isRegularFile(from, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try {
      Files.createLink(to, from);
    } catch (FileAlreadyExistsException e) {
      throw StoreException.preconditionFailed(to.toString());
    } catch (IOException | UnsupportedOperationException e) {
      // File systems refuse links in many ways. Any other trouble will show again.
      return false;
    }
    try {
      Files.deleteIfExists(from);
    } catch (IOException e) {
      if (Files.exists(from, LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(to);
        throw e;
      }
    }
    return true;
  }

  private void lookLast(Path file, Precondition precondition) throws IOException {
    Entry listed = precondition.file();
    Entry now = LocalFiles.entry(file.toString(), file);
    if (listed == null || !listed.isFile() || now == null || !now.isFile()) {
      precondition.require(file.toString(), now);
      return;
    }
    String inode = LocalFiles.inode(now.version());
    if (!inodesThatLostAName.contains(inode)
        || !LocalFiles.isUnedited(now, listed, listed.modifiedMillis())) {
      precondition.require(file.toString(), now);
    }
    if (LocalFiles.isHardLinked(file)) {
      if (inodesThatLostAName.size() >= MAX_REMEMBERED_INODES) {
        inodesThatLostAName.clear();
      }
      inodesThatLostAName.add(inode);
    }
  }
}
