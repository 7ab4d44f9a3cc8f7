package dev.barge.store;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/**
 * What is true of a store as a whole. It may change as the store learns what its server is.
 *
 * @param preservable the attributes that the store can tell and keep; a job that wants others is
 *     refused
 */
public record Traits(Set<Flag> flags, Parts parts, Requests requests, Set<Attribute> preservable) {
  /** What may be true of a store. */
  public enum Flag {
    /** Directories exist in their own right, and not only as key prefixes. */
    REAL_DIRECTORIES,
    /** A directory takes up its name, so that no file can have the same. */
    DIRECTORIES_TAKE_NAMES,
    /** Files can be found other than by their names. */
    CAN_LIST,
    /** A listing can start after any key, and several at once are faster than one. */
    LISTS_RANGES,
    /** The server is known to list keys in an order of its own. */
    LISTS_UNSORTED,
    /** A listing may lack a new file, or show one that was replaced or deleted. */
    LISTS_LATE,
    /** The server refuses to read any version but the listed one. */
    PINNED_READS,
    /** One connection is slow enough that parallel ranges pay. */
    SLOW_STREAMS,
    /** A write needs its checksum before its bytes. */
    CHECKSUM_FIRST,
    /** A longer object can be made of one that is there, by {@link Upload#copy}. */
    COPIES_PARTS,
    /** A file that is listed as before can be taken to have the same attributes. */
    VERSION_COVERS_ATTRIBUTES,
    /** A view of more than plain HDFS, whose files may have layouts that it cannot tell. */
    MIXED_MOUNTS,
    /**
     * Encrypted files are read and written as they are stored, and their keys are their {@code
     * raw.} extended attributes.
     */
    CIPHERTEXT
  }

  /**
   * How large files are split.
   *
   * @param aboveBytes larger files are written in parts
   * @param copyAboveBytes larger files are copied by the server in parts
   * @param bytesFor about how long the parts of a file of a given size will be
   */
  public record Parts(long aboveBytes, long copyAboveBytes, LongUnaryOperator bytesFor) {
    public static Parts of(long bytes) {
      return new Parts(bytes, 0, size -> bytes);
    }
  }

  /**
   * About how many requests it takes to read a range, to write a file or part, and to delete a
   * file.
   */
  public record Requests(int toRead, int toWrite, double toDelete) {
    public static final Requests NONE = new Requests(0, 0, 0);
  }

  public static Traits of(Parts parts, Requests requests) {
    return new Traits(Set.of(), parts, requests, Set.of());
  }

  public static Traits fileSystem(Parts parts, Requests requests) {
    return of(parts, requests)
        .with(Flag.CAN_LIST, Flag.REAL_DIRECTORIES, Flag.DIRECTORIES_TAKE_NAMES);
  }

  /** A bucket, where a read or a write is one request. */
  public static Traits objectStore(Parts parts, double requestsToDelete) {
    return of(parts, new Requests(1, 1, requestsToDelete))
        .with(
            Flag.CAN_LIST,
            Flag.LISTS_RANGES,
            Flag.PINNED_READS,
            Flag.SLOW_STREAMS,
            Flag.CHECKSUM_FIRST,
            Flag.VERSION_COVERS_ATTRIBUTES)
        .preserving(Attribute.ALL);
  }

  public Traits with(Flag... added) {
    return changing(added, true);
  }

  public Traits without(Flag... removed) {
    return changing(removed, false);
  }

  private Traits changing(Flag[] changed, boolean on) {
    Set<Flag> now = EnumSet.noneOf(Flag.class);
    now.addAll(flags);
    for (Flag flag : changed) {
      if (on) {
        now.add(flag);
      } else {
        now.remove(flag);
      }
    }
    return new Traits(Collections.unmodifiableSet(now), parts, requests, preservable);
  }

  public Traits preserving(Set<Attribute> attributes) {
    return new Traits(flags, parts, requests, attributes);
  }

  /** Whether reading uses the network. */
  public boolean isRemote() {
    return requests.toRead() > 0;
  }

  public long partBytes(long size) {
    return parts.bytesFor().applyAsLong(size);
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  public boolean realDirectories() {
    return has(Flag.REAL_DIRECTORIES);
  }
}
