package dev.barge.store.hadoop;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Turns what a NameNode tells of a path into an entry. */
public final class HdfsEntries {
  private HdfsEntries() {}

  /** Every store writes it so, and one file has one version under every scheme. */
  public static String version(long fileId, long length, long modifiedMillis) {
    return fileId + ":" + length + ":" + modifiedMillis;
  }

  /** False if both versions have a file id, and the two differ. HDFS never gives one out twice. */
  public static boolean isSameFile(String version, String other) {
    String id = fileId(version);
    String otherId = fileId(other);
    return id.isEmpty() || otherId.isEmpty() || id.equals(otherId);
  }

  private static String fileId(String version) {
    String first = version.substring(0, Math.max(0, version.indexOf(':')));
    return first.chars().allMatch(Character::isDigit) ? first : "";
  }

  static String version(HdfsFileStatus status) {
    return version(status, status.getModificationTime());
  }

  /** The version that the file has once it is given this time. */
  static String version(HdfsFileStatus status, long modifiedMillis) {
    return version(status.getFileId(), status.getLen(), modifiedMillis);
  }

  /**
   * Appending changes neither the listed length nor the time, so being open is part of the version.
   */
  static Entry entry(String path, HdfsFileStatus status, boolean open) {
    if (status.isSymlink()) {
      return Entry.link(path);
    }
    Access access =
        new Access(
            status.getPermission().toShort() & 0777,
            HdfsWriter.hasAcl(status) ? null : status.getGroup());
    long modified = status.getModificationTime();
    Preserved listed = HdfsAttributes.listed(status);
    if (status.isDirectory()) {
      return Entry.directory(path, modified, access).listing(listed);
    }
    String version = open ? version(status) + Entry.OPEN : version(status);
    return Entry.file(path, status.getLen(), modified, version, access).listing(listed);
  }
}
