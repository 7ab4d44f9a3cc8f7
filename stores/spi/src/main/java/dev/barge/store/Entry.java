package dev.barge.store;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Something that a store holds.
 *
 * @param version differs between any two contents of the file that the store can tell apart
 * @param access null where the store has no permissions
 * @param problem why an {@link Kind#UNUSABLE} entry cannot be copied
 * @param listed the attributes that came with the listing; {@link AttributeAccess} has the rest
 */
public record Entry(
    String path,
    Kind kind,
    long size,
    long modifiedMillis,
    String version,
    @Nullable Access access,
    @Nullable String problem,
    Preserved listed)
    implements Serializable {

  /** Ends the name of the empty object by which older Hadoop clients mark a directory. */
  public static final String FOLDER_MARKER_SUFFIX = "_$folder$";

  /** Ends the version of a file that is open for writing, and so may grow unseen. */
  public static final String OPEN = ":open";

  private static final String UNLISTED = ":unlisted";

  /** What an entry is. */
  public enum Kind {
    FILE,
    DIRECTORY,
    /** A link, a device, an unreadable directory or a name that is not text. */
    UNUSABLE
  }

  public static Entry file(
      String path, long size, long modifiedMillis, String version, @Nullable Access access) {
    return new Entry(path, Kind.FILE, size, modifiedMillis, version, access, null, Preserved.NONE);
  }

  public static Entry directory(String path, long modifiedMillis, @Nullable Access access) {
    return new Entry(
        Names.asDirectory(path),
        Kind.DIRECTORY,
        0,
        modifiedMillis,
        "",
        access,
        null,
        Preserved.NONE);
  }

  /**
   * A directory in a bucket that may not be listed. It may not exist, and its files are found only
   * by their names.
   */
  public static Entry unlistedDirectory(String path) {
    return directory(path, 0, null).identifiedBy(UNLISTED);
  }

  public static Entry unusable(String path, String problem) {
    return new Entry(path, Kind.UNUSABLE, 0, 0, "", null, problem, Preserved.NONE);
  }

  public static Entry link(String path) {
    return unusable(
        path, "is a symbolic link, which is not followed. Name it as a source, or --exclude it.");
  }

  public Entry at(String otherPath) {
    return new Entry(otherPath, kind, size, modifiedMillis, version, access, problem, listed);
  }

  public Entry withAccess(@Nullable Access other) {
    return new Entry(path, kind, size, modifiedMillis, version, other, problem, listed);
  }

  public Entry listing(Preserved values) {
    return new Entry(path, kind, size, modifiedMillis, version, access, problem, values);
  }

  /** A directory with a version that is the same under every name that leads to it. */
  public Entry identifiedBy(String identity) {
    return new Entry(path, kind, size, modifiedMillis, identity, access, problem, listed);
  }

  /** An ACL shows in a listing as a group that is known, and that the access does not name. */
  public boolean hasAcl() {
    return access != null && access.group() == null && listed.has(Attribute.GROUP);
  }

  public boolean isUnlisted() {
    return isDirectory() && version.equals(UNLISTED);
  }

  public boolean isOpen() {
    return version.endsWith(OPEN);
  }

  /** Whether a later look at the name shows this same version. */
  public boolean isSameAs(Entry now) {
    return now.kind == kind
        && now.size == size
        && now.version.equals(version)
        && (!version.isEmpty() || now.modifiedMillis == modifiedMillis);
  }

  public boolean isFile() {
    return kind == Kind.FILE;
  }

  public boolean isDirectory() {
    return kind == Kind.DIRECTORY;
  }
}
