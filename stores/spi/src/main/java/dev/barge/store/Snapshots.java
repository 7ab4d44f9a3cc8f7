package dev.barge.store;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that cover one directory. They may be of a directory above it, but all names and
 * sizes here are of this one.
 */
public interface Snapshots {
  /** Stands for the directory as it is now. */
  String NOW = "";

  /**
   * Something that differs between two snapshots.
   *
   * @param name below the directory, with no trailing slash; empty for the directory itself
   * @param withContents false for a directory that is in both, and whose changed contents are named
   *     apart
   */
  record Change(String name, boolean withContents) {}

  /** Changes in any order, perhaps repeated. After a failure, the same page is asked for again. */
  interface Changes {
    /** Null at the end. */
    @Nullable List<Change> nextPage() throws StoreException;
  }

  /** The path of the directory that the snapshots are of. */
  String root();

  /** Their names, each with a number that tells it from any other that has had the name. */
  Map<String, Long> list() throws StoreException;

  /** Safe to repeat. */
  void create(String name) throws StoreException;

  /** One that is missing is no error. */
  void delete(String name) throws StoreException;

  /** The location whose store shows a snapshot's files under their usual paths. */
  Location view(Location live, String name);

  /**
   * The size of all files in a snapshot, unless the server cannot tell. It grows with any file that
   * was open when the snapshot was taken, and no report of changes shows that.
   */
  OptionalLong bytes(String name) throws StoreException;

  /** A rename is a change under both names. Either snapshot may be the earlier. */
  Changes changes(String from, String to);
}
