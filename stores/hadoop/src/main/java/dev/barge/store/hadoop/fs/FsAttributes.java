package dev.barge.store.hadoop.fs;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Entry;
import dev.barge.store.FileTimes;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.metadata.InodeAttributes;
import dev.barge.store.hadoop.metadata.Versions;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and sets attributes in a file system. What was set is looked at afterwards, since a file
 * system that has no owners, modes or times takes them without a word.
 */
record FsAttributes(FsAdapter fs, String root) {

  /** {@code subject} is the path that failures are about. */
  private InodeAttributes of(String subject, Entry entry) throws IOException {
    String uri = root + subject;
    return new InodeAttributes(
        fs.inode(Names.withoutSlash(entry.path())), uri, e -> FsErrors.explain(uri, e));
  }

  Entry present(Entry entry) throws IOException {
    Entry now = fs.status(Names.withoutSlash(entry.path()));
    if (now == null || now.kind() != entry.kind()) {
      String uri = root + entry.path();
      throw now == null ? StoreException.vanished(uri) : StoreException.changed(uri);
    }
    return now;
  }

  @Nullable Access access(Entry entry) throws IOException {
    return of(entry.path(), entry).access(entry);
  }

  Preserved read(Entry entry, Set<Attribute> wanted) throws IOException {
    Preserved listed = entry.listed().isEmpty() ? present(entry).listed() : entry.listed();
    return of(entry.path(), entry).complete(listed, wanted);
  }

  /** Returns the entry as it is then. */
  Entry set(Entry entry, Preserved wanted) throws IOException {
    return set(entry.path(), entry, entry.listed(), wanted);
  }

  private Entry set(String subject, Entry entry, Preserved known, Preserved wanted)
      throws IOException {
    InodeAttributes attributes = of(subject, entry);
    Preserved now = attributes.complete(known, wanted.attributes());
    if (wanted.unmetBy(now).isEmpty()) {
      return entry;
    }
    attributes.apply(entry.isDirectory(), now, wanted);
    Entry after = present(entry);
    // These two are not listed, and a file system that lacks them says so.
    Preserved shown = wanted.without(Attribute.ACL).without(Attribute.XATTR);
    for (Attribute lost : shown.unmetBy(after.listed())) {
      throw lost.cannotKeep(root + subject, "the file system does not keep this value.");
    }
    return after;
  }

  /** Sets a new file's time and preserved attributes, and returns its new entry. */
  Entry applyToNew(NewFile file, Entry written) throws IOException {
    Preserved wanted = file.attributes().preserved();
    Long modified = file.attributes().modifiedMillis();
    Entry timed =
        modified == null || modified == written.modifiedMillis() || wanted.has(Attribute.TIMES)
            ? written
            : keepTime(file, written, modified);
    if (wanted.isEmpty()) {
      return timed;
    }
    return set(
        file.path(), timed, timed.listed().with(Attribute.XATTR, AttributeText.NONE), wanted);
  }

  /** A rename that is really a copy gives the file a new time, and maybe a new owner. */
  Entry reapply(NewFile file, Entry published, long millis) throws IOException {
    Entry timed =
        published.modifiedMillis() != millis && trySetTime(file, published, millis)
            ? present(published)
            : published;
    return set(timed, file.attributes().preserved());
  }

  private Entry keepTime(NewFile file, Entry written, long millis) throws IOException {
    if (!FileTimes.isOrdinary(millis)) {
      FileTimes.setOrFail(
          root + file.path(),
          millis,
          time -> trySetTime(file, written, time) ? present(written).modifiedMillis() : null);
    } else if (!trySetTime(file, written, millis)) {
      return written;
    } else if (Versions.namesInode(written)) {
      return Versions.ofInodeAt(written, millis);
    }
    Entry timed = present(written);
    Entry old = Versions.isByTimeAlone(timed) ? fs.status(file.path()) : null;
    // With the old file's length and time, nobody could tell that it was replaced.
    if (old != null && old.version().equals(timed.version())) {
      of(file.path(), written).setTime(System.currentTimeMillis());
      return present(written);
    }
    return timed;
  }

  /** A time that was not asked for must not keep the file out. */
  private boolean trySetTime(NewFile file, Entry written, long millis) throws IOException {
    try {
      of(file.path(), written).setTime(millis);
      return true;
    } catch (StoreException e) {
      // Connectors say "not supported" with any exception, but HDFS's outages are real.
      if (Thread.currentThread().isInterrupted()
          || e.isExpiry()
          || (!e.isAnswer() && fs.isHdfs(written.path()))) {
        throw e;
      }
      return false;
    }
  }
}
