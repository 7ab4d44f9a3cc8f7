package dev.barge.store.hadoop.fs;

import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.hadoop.HdfsEntries;
import java.util.concurrent.ThreadLocalRandom;

/** Makes versions that can be trusted out of what a file system tells. */
public final class Versions {
  /** A file older than this by our clock is not fresh by the server's either. */
  private static final long MAX_SKEW_MILLIS = 15 * 60 * 1000;

  private static final long TICK_MILLIS = 20;
  private static final long COARSE_TICK_MILLIS = 2000;

  private final String identity;
  private final long run = ThreadLocalRandom.current().nextLong();

  Versions(String identity) {
    this.identity = identity;
  }

  /** Some gateways tell no file id. */
  public static String ofInode(long fileId, long length, long modifiedMillis) {
    return fileId > 0
        ? HdfsEntries.version(fileId, length, modifiedMillis)
        : anonymous(length, modifiedMillis, "");
  }

  static String anonymous(long length, long modifiedMillis, String etag) {
    return Volume.ANONYMOUS + length + ":" + modifiedMillis + ":" + etag;
  }

  static boolean namesInode(Entry file) {
    return !file.version().startsWith(Volume.ANONYMOUS);
  }

  /** The file, which has an id, once it has been given this time. */
  static Entry ofInodeAt(Entry file, long modifiedMillis) {
    long id = Long.parseLong(file.version().substring(0, file.version().indexOf(':')));
    return Entry.file(
            file.path(),
            file.size(),
            modifiedMillis,
            ofInode(id, file.size(), modifiedMillis),
            file.access())
        .listing(file.listed().with(Attribute.TIMES, Long.toString(modifiedMillis)));
  }

  static boolean isByTimeAlone(Entry file) {
    return !namesInode(file) && file.version().endsWith(":");
  }

  static Entry open(Entry file) {
    return file.identifiedBy(file.version() + Entry.OPEN);
  }

  /**
   * Equal versions are taken to be one file, so an anonymous version gets the file's place. With
   * neither a time nor a tag it shows no edit, and so holds for this run only.
   */
  Entry of(Entry entry) {
    if (namesInode(entry)) {
      return entry;
    }
    boolean blind = entry.modifiedMillis() <= 0 && entry.version().endsWith(":");
    long place = 31L * identity.hashCode() + entry.path().hashCode() + (blind ? run : 0);
    return entry.identifiedBy(Volume.ANONYMOUS + Long.toHexString(place) + entry.version());
  }

  static long settleMillis(Entry file) {
    if (!isByTimeAlone(file)
        || System.currentTimeMillis() - file.modifiedMillis() > MAX_SKEW_MILLIS) {
      return 0;
    }
    return file.modifiedMillis() % 1000 == 0 ? COARSE_TICK_MILLIS : TICK_MILLIS;
  }
}
