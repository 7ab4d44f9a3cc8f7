package dev.barge.store.hadoop.metadata;

import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import java.util.concurrent.ThreadLocalRandom;

/** Makes versions that can be trusted out of what a file system tells. */
public final class Versions {
  /** Starts a version that does not name the file itself, as a file id does. */
  private static final String ANONYMOUS = "~";

  /** A file older than this by our clock is not fresh by the server's either. */
  private static final long MAX_SKEW_MILLIS = 15 * 60 * 1000;

  private static final long TICK_MILLIS = 20;
  private static final long COARSE_TICK_MILLIS = 2000;

  private final String identity;
  private final long run = ThreadLocalRandom.current().nextLong();

  public Versions(String identity) {
    this.identity = identity;
  }

  /** Some gateways tell no file id. */
  public static String ofInode(long fileId, long length, long modifiedMillis) {
    return fileId > 0
        ? withId(fileId, length, modifiedMillis)
        : anonymous(length, modifiedMillis, "");
  }

  static String anonymous(long length, long modifiedMillis, String etag) {
    return ANONYMOUS + length + ":" + modifiedMillis + ":" + etag;
  }

  public static boolean namesInode(Entry file) {
    return !file.version().startsWith(ANONYMOUS);
  }

  /** The file, which has an id, once it has been given this time. */
  public static Entry ofInodeAt(Entry file, long modifiedMillis) {

    return Entry.file(
            file.path(),
            file.size(),
            modifiedMillis,
            withTime(file.version(), modifiedMillis),
            file.access())
        .listing(file.listed().with(Attribute.TIMES, Long.toString(modifiedMillis)));
  }

  public static boolean isByTimeAlone(Entry file) {
    return !namesInode(file) && file.version().endsWith(":");
  }

  /** An append shows in neither the listed length nor the time, so being open counts too. */
  public static Entry open(Entry file) {
    return file.identifiedBy(file.version() + Entry.OPEN);
  }

  /**
   * Equal versions are taken to be one file, so an anonymous version gets the file's place. With
   * neither a time nor a tag it shows no edit, and so holds for this run only.
   */
  public Entry of(Entry entry) {
    if (namesInode(entry)) {
      return entry;
    }
    boolean blind = entry.modifiedMillis() <= 0 && entry.version().endsWith(":");
    long place = 31L * identity.hashCode() + entry.path().hashCode() + (blind ? run : 0);
    return entry.identifiedBy(ANONYMOUS + Long.toHexString(place) + entry.version());
  }

  public static long settleMillis(Entry file) {
    if (!isByTimeAlone(file)
        || System.currentTimeMillis() - file.modifiedMillis() > MAX_SKEW_MILLIS) {
      return 0;
    }
    return file.modifiedMillis() % 1000 == 0 ? COARSE_TICK_MILLIS : TICK_MILLIS;
  }

  /** Every store writes it so, and one file has one version under every scheme. */
  static String withId(long fileId, long length, long modifiedMillis) {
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

  /** The version that a closed file with an id has once it is given this time. */
  public static String withTime(String version, long modifiedMillis) {
    return version.substring(0, version.lastIndexOf(':') + 1) + modifiedMillis;
  }
}
