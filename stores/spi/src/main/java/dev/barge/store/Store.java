package dev.barge.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One bucket, HDFS namespace or local file system.
 *
 * <p>Paths are exact text with no leading slash. A directory's path ends in a slash, and the root
 * is the empty string. All methods may be called from many threads. None retries or times out: the
 * caller does both, and ends a stalled call by interrupting its thread.
 *
 * <p>What differs between stores is data, in {@link Traits}, or an {@link Ability}.
 */
public interface Store extends AutoCloseable {
  /** A file or directory in some store. */
  record Place(Store store, String path) {}

  Traits traits();

  /** A store that wraps another answers for that one, and implements all that it passes on. */
  default boolean has(Class<? extends Ability> ability) {
    return ability.isInstance(this);
  }

  /** One of the abilities that the store {@link #has}. */
  default <A extends Ability> A as(Class<A> ability) {
    if (!has(ability)) {
      throw new UnsupportedOperationException(uri("") + " lacks " + ability.getSimpleName());
    }
    return ability.cast(this);
  }

  /** Equal for two stores in which equal paths are known to name the same files. */
  String identity();

  /** The path as users write it, with no credentials. */
  String uri(String path);

  /** Turns a location's path as typed into this store's form, with no trailing slash. */
  String resolve(String typedPath) throws StoreException;

  /**
   * What is at the path, or null. Links are not followed. Where a file and a directory share the
   * name, a trailing slash selects the directory.
   */
  @Nullable Entry stat(String path) throws StoreException;

  /** The entries directly in a directory, in any order. */
  Listing children(String directory);

  /** Why a relative path cannot be stored under a directory exactly as it is; null if it can. */
  @Nullable String nameProblem(String directory, String name);

  /** What is known of a file cheaply, ahead of reading it in ranges. */
  default Details details(Entry file) throws StoreException {
    return Details.of(file);
  }

  /**
   * What it takes to compare a file with no data moved: the checksums that are proven to be of the
   * whole file, and as {@link Attribute#TIMES} the time that it may have been given as a copy.
   */
  default Details provenDetails(Entry file) throws StoreException {
    return details(file);
  }

  /** Reads a range. Unless reads are pinned, follow it with {@link #confirmUnchanged}. */
  Download read(Entry file, ByteRange range) throws StoreException;

  /** Fails unless the file is still the version that was listed. */
  default void confirmUnchanged(Entry file) throws StoreException {
    Entry now = stat(file.path());
    if (now == null) {
      throw StoreException.vanished(uri(file.path()));
    }
    if (!now.version().equals(file.version())) {
      throw StoreException.changed(uri(file.path()));
    }
  }

  /** Creates or replaces a file in one step. Its directory must exist. Safe to repeat. */
  Receipt write(NewFile file, Payload content) throws StoreException;

  /** Starts a file that is written in parts. Its directory must exist. */
  Upload begin(NewFile file) throws StoreException;

  /**
   * Takes up an upload that any process began. Null if it is gone or cannot be continued.
   *
   * @param token from {@link Upload#token}
   * @param parts the receipts that were kept, by index; check each with {@link Upload#holds}
   */
  @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException;

  /** Creates a directory and any missing parents. One that exists is left as it is. */
  void createDirectory(String path, @Nullable Access access) throws StoreException;

  /** Deletes a file. A missing file is no error. */
  void delete(String path) throws StoreException;

  /** Removes a directory, and returns true, only if nothing is in it. */
  boolean removeIfEmpty(String directory) throws StoreException;

  @Override
  void close();
}
