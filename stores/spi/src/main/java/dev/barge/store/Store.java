package dev.barge.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One bucket, HDFS namespace or local file system.
 *
 * <p>Paths are exact text with no leading slash. A directory's path ends in a slash, and the root
 * is the empty string. All methods may be called from many threads. None retries or times out: the
 * caller does both, and ends a stalled call by interrupting its thread.
 */
public interface Store extends AutoCloseable {
  Traits traits();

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

  /**
   * Like {@link #stat}, but null for a directory, which spares a bucket the listing that finds one.
   */
  default @Nullable Entry statFile(String path) throws StoreException {
    Entry entry = stat(path);
    return entry == null || entry.isDirectory() ? null : entry;
  }

  /** The store as a location sees it, such as one with a query. It shares this one's life. */
  default Store seenFrom(Location location) throws StoreException {
    return this;
  }

  /** Whether files can be found other than by their names. */
  default boolean canList() {
    return true;
  }

  /** A file or directory in some store. */
  record Place(Store store, String path) {}

  /**
   * Where what is at and below a path really is. A view names each file system that it mounts
   * there, since the way up from a mount point does not show what lies around the mounted files.
   */
  default List<Place> realPlaces(String path) throws StoreException {
    return List.of(new Place(this, path));
  }

  /** The entries directly in a directory, in any order. */
  Listing children(String directory);

  /** Every key that starts with the prefix. Only for stores without real directories. */
  default Listing keys(String prefix) {
    return keys(prefix, "");
  }

  /** The same, from the first key that sorts after the given text. */
  default Listing keys(String prefix, String after) {
    throw new UnsupportedOperationException("This store lists one directory at a time");
  }

  /**
   * One page of keys from about the given text on. It may leave out any, so it proves no absence.
   */
  default Listing keysNear(String prefix, String after) {
    return keys(prefix, after);
  }

  /** How a bucket's keys are best gone through. */
  enum Scan {
    /** Several listings of different ranges at once are faster than one. */
    IN_RANGES,
    AT_ONCE,
    /** The server is known to have an order of its own. */
    UNSORTED
  }

  default Scan scan() {
    return Scan.IN_RANGES;
  }

  /** Whether a directory takes up its name, so that no file can have the same. */
  default boolean directoriesTakeNames() {
    return traits().realDirectories();
  }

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

  /** The tags of an object whose {@link Details#tagged} is set. Takes a request. */
  default Map<String, String> tags(Entry file) throws StoreException {
    return Map.of();
  }

  /** Whether a new file gets its {@link Attributes#tags}. Other stores leave them out. */
  default boolean keepsTags() {
    return false;
  }

  /** Reads a range. Unless reads are pinned, follow it with {@link #confirmUnchanged}. */
  Download read(Entry file, ByteRange range) throws StoreException;

  /**
   * What checks a download that the caller has no checksum for. Null if {@link #read} lets no
   * damage through.
   */
  default @Nullable ReadTwice secondRead() {
    return null;
  }

  /** Whether a range of this file costs as much as all before it, unless it follows the last. */
  default boolean readsInOrder(Entry file) {
    return false;
  }

  /** Whether only this process can be sure of reading the version of the file that it listed. */
  default boolean readsOnlyHere(Entry file) {
    return false;
  }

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

  /**
   * For how long after this version was seen an edit could still go unnoticed, because the store's
   * clock had not ticked. What is read after that is the version's final content.
   */
  default long settleMillis(Entry file) {
    return 0;
  }

  /**
   * Whether the system shows that a process has the file open or mapped for writing, which its
   * version does not. The answer may come from any look that began after the given moment.
   *
   * @param sinceNanos as by {@link System#nanoTime}
   */
  default boolean isBeingWritten(Entry file, long sinceNanos) {
    return false;
  }

  /** False if the versions show that the earlier file was deleted, and another took its name. */
  default boolean isSameFile(String earlierVersion, Entry file) {
    return true;
  }

  /** About how long the parts of a file of this size will be. */
  default long partBytes(long size) {
    return traits().splitAboveBytes();
  }

  /** The most memory that the store's client allocates while it writes this many bytes. */
  default long memoryToWrite(String path, long length) throws StoreException {
    return 0;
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

  /** Whether an upload in parts failed where one {@link #write} of the whole file would not. */
  default boolean takesOnlyWhole(String path, long size, StoreException failure) {
    return false;
  }

  /** Whether {@link #copy} and {@link Upload#copy} may be tried with this source. */
  default boolean canCopyFrom(Store source) {
    return false;
  }

  /** Has the server copy a whole file. Null if it cannot, and the caller must send the bytes. */
  default @Nullable Receipt copy(Store source, Entry file, String path, Precondition precondition)
      throws StoreException {
    return null;
  }

  /** Creates a directory and any missing parents. One that exists is left as it is. */
  void createDirectory(String path, @Nullable Access access) throws StoreException;

  /** The attributes that this store can tell and keep. A job that wants others is refused. */
  default Set<Attribute> preservable() {
    return Set.of();
  }

  /**
   * What to tell a job that asked for every attribute, if files may have the given layout
   * attributes although {@link #preservable} names none, as in a mixed view. Null if there is
   * nothing to tell.
   */
  default @Nullable String remarkOnLayouts(Set<Attribute> lacking) {
    return null;
  }

  /**
   * A file's or directory's attributes, with at least those of the wanted ones that it has. What a
   * bucket gives may be damaged.
   */
  default Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    return details(entry).attributes();
  }

  /** Whether a file that is listed as before can be taken to have the same attributes. */
  default boolean versionCoversAttributes() {
    return !traits().realDirectories();
  }

  /**
   * Sets the preserved attributes in place: in a file system of a directory or of this version of a
   * file, and in a bucket of a directory's marker. Returns the entry as it is then. Safe to repeat,
   * though a file may then count as changed.
   */
  default Entry setAttributes(Entry entry, Attributes attributes) throws StoreException {
    for (Attribute attribute : attributes.preserved().attributes()) {
      throw attribute.cannotKeep(uri(entry.path()), "this store cannot set it.");
    }
    return entry;
  }

  /** The owner and the group as numbers, where names stand for those. */
  default Preserved numericIds(Entry entry) throws StoreException {
    return Preserved.NONE;
  }

  /** Like {@link #copy}, but the copy has the given attributes, and may replace its source. */
  default @Nullable Receipt copyAs(Store source, Entry file, NewFile copy) throws StoreException {
    return null;
  }

  /** Fails, naming one, if the preserved attributes are more than the store has room for. */
  default void requireRoom(String path, Attributes attributes) throws StoreException {}

  /** Like {@link #memoryToWrite(String, long)}, for a file that is laid out as given. */
  default long memoryToWrite(String path, long length, Preserved layout) throws StoreException {
    return memoryToWrite(path, length);
  }

  /** Deletes a file. A missing file is no error. */
  void delete(String path) throws StoreException;

  /** Like {@link #delete}, but to the trash if the store has one. */
  default void trash(String path) throws StoreException {
    delete(path);
  }

  /**
   * Deletes a file that was just seen to be this version. A store whose server takes a condition
   * fails with {@code CHANGED} if it no longer is. Any other deletes what has the name.
   */
  default void deleteVersion(Entry file, boolean useTrash) throws StoreException {
    if (useTrash) {
      trash(file.path());
    } else {
      delete(file.path());
    }
  }

  /**
   * Deletes what it can of up to 1,000 files in one request, as {@link #deleteVersion} would, and
   * returns their paths. The caller deletes the rest one by one, which also tells why they were
   * left.
   */
  default Set<String> deleteTogether(List<Entry> files) throws StoreException {
    return Set.of();
  }

  /** Removes a directory, and returns true, only if nothing is in it. */
  boolean removeIfEmpty(String directory) throws StoreException;

  /**
   * Gives a file another name, in a directory that exists. False if the store cannot. If a file has
   * that name, it stays, and this fails with {@code PRECONDITION_FAILED}.
   */
  default boolean rename(String from, String to) throws StoreException {
    return false;
  }

  /**
   * Whether {@link #rename} moves a directory to this path, with all that is in it, in one step.
   */
  default boolean renamesTrees(String path) throws StoreException {
    return false;
  }

  /** Whether the file has other names, whose versions change when this one is deleted. */
  default boolean isHardLinked(Entry file) {
    return false;
  }

  /**
   * Whether a longer file can be made of this one: by {@link #append}, or in a bucket by {@link
   * Upload#copy}.
   */
  default boolean canExtend(Entry file) {
    return false;
  }

  /**
   * Adds to this version of a file, in place. After a failure it may have any start of the tail.
   */
  default void append(Entry file, Payload tail, boolean durable) throws StoreException {
    throw StoreException.invalid(uri(file.path()), "this store cannot append.");
  }

  /**
   * The snapshots that cover a directory, which need not exist any more. Fails if there can be
   * none.
   */
  default Snapshots snapshotsOf(String directory) throws StoreException {
    throw StoreException.invalid(
        uri(directory),
        "has no snapshots that Barge can use. They need an hdfs:// source, and no --unpack-har.");
  }

  /** Makes a file and its name outlast a power cut, where being published does not. */
  default void makeDurable(String path) throws StoreException {}

  /**
   * Lets other processes act as this user here, through {@link Settings#accept}. Each call gets new
   * credentials, and all of them end when this store is closed. Empty if the settings are enough.
   */
  default Optional<Delegation> delegate() throws StoreException {
    return Optional.empty();
  }

  /**
   * Up to three hosts whose own disks hold the most of a range, best first. Asking about a file's
   * ranges in turn takes one request in all.
   */
  default List<String> hosts(Entry file, ByteRange range) throws StoreException {
    return List.of();
  }

  /** What a diagnosis checks, beyond the steps that it takes with any store. */
  default Probes probes() throws StoreException {
    return Probes.NONE;
  }

  @Override
  void close();
}
