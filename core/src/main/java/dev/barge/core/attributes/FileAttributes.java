package dev.barge.core.attributes;

import dev.barge.core.list.Item;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One file's preserved attributes on both sides. Each side is asked once at most, when needed. */
public final class FileAttributes implements Serializable {
  /** Object stores refuse requests from a clock that is further off. */
  private static final long MAX_SKEW_MILLIS = TimeUnit.MINUTES.toMillis(15);

  private static final long SECOND_MILLIS = 1000;

  private final Preservation preservation;
  private final Item source;
  private final Store target;
  private final AttributeNote note;
  private @Nullable Attributes ofSource;
  private @Nullable Attributes ofCopy;
  private @Nullable Preserved wanted;

  /** What it takes to give an equal copy its source's attributes. */
  public enum Remedy {
    NOTHING,
    UPDATE,
    SEND_AGAIN
  }

  public FileAttributes(Preservation preservation, Item source, Store target) {
    this.preservation = preservation;
    this.source = source;
    this.target = target;
    this.note = new AttributeNote(preservation.asked(), source.entry());
  }

  /** Like {@link #areAsNoted}, by the listings alone. False if they do not tell. */
  public boolean areListedAsNoted(String noted, Entry copy) {
    Preservation changeable = preservation.ofChangeable();
    try {
      return (source.store().traits().has(Flag.VERSION_COVERS_ATTRIBUTES)
              || changeable.isListed(source))
          && (target.traits().has(Flag.VERSION_COVERS_ATTRIBUTES) || changeable.isListed(copy))
          && areAsNoted(noted, copy);
    } catch (StoreException e) {
      // A worker will meet it again, and report it.
      return false;
    }
  }

  /** For two files that are both the versions in the index, which has this note. */
  public boolean areAsNoted(String noted, Entry copy) throws StoreException {
    Preservation changeable = preservation.ofChangeable();
    FileAttributes now =
        changeable == preservation ? this : new FileAttributes(changeable, source, target);
    return note.fits(noted)
        && (source.store().traits().has(Flag.VERSION_COVERS_ATTRIBUTES)
            || note.of(now.wanted()).equals(noted))
        && (target.traits().has(Flag.VERSION_COVERS_ATTRIBUTES)
            || note.isMetBy(noted, now.ofCopy(copy).preserved()));
  }

  /**
   * For how long after it was listed the source could get new metadata and keep its listed time,
   * which in most buckets is in whole seconds.
   */
  public long settleMillis() {
    long listed = source.entry().modifiedMillis();
    return !source.store().traits().realDirectories()
            && listed % SECOND_MILLIS == 0
            && System.currentTimeMillis() - listed < MAX_SKEW_MILLIS
        ? SECOND_MILLIS
        : 0;
  }

  /** For the index. After a copy between buckets, the values are neither known nor needed. */
  public String note() {
    return note.of(wanted == null ? Preserved.NONE : wanted.without(Attribute.CHECKSUM));
  }

  public Attributes ofSource() throws StoreException {
    if (ofSource == null) {
      ofSource = preservation.ofSource(source);
    }
    return ofSource;
  }

  private Attributes ofCopy(Entry copy) throws StoreException {
    if (ofCopy == null) {
      ofCopy = preservation.inTarget(copy);
    }
    return ofCopy;
  }

  public Preserved wanted() throws StoreException {
    if (wanted == null) {
      wanted = preservation.wanted(source, ofSource());
    }
    return wanted;
  }

  /** The attributes of a new copy. An object's come with its bytes, as {@code read}. */
  Attributes forNewCopy(Attributes carried, Attributes read) throws StoreException {
    if (source.store().traits().realDirectories()) {
      return carried.preserving(wanted());
    }
    if (!target.traits().realDirectories()) {
      return carried;
    }
    wanted = preservation.wanted(source, read);
    return carried.preserving(wanted);
  }

  /** Takes what {@link #forNewCopy} may have found out in another process. */
  public void writtenWith(Preserved values) {
    if (wanted == null && target.traits().realDirectories()) {
      wanted = values;
    }
  }

  /** The attributes for an object that is copied onto itself. */
  public Attributes forOldCopy(Attributes old) throws StoreException {
    return preservation.replacing(old, wanted());
  }

  public Set<Attribute> changes(Entry copy) throws StoreException {
    return unmetBy(copy, ofCopy(copy));
  }

  /** Between buckets, a record that the source no longer has would outlive it in the copy. */
  private Set<Attribute> unmetBy(Entry file, Attributes copy) throws StoreException {
    Set<Attribute> unmet = EnumSet.noneOf(Attribute.class);
    unmet.addAll(preservation.unmet(wanted(), file, copy.preserved()));
    if (!source.store().traits().realDirectories() && !target.traits().realDirectories()) {
      Preserved recorded = copy.preserved().only(preservation.asked()).without(Attribute.TIMES);
      unmet.addAll(recorded.unmetBy(wanted()));
      if (preservation.asked().contains(Attribute.MODE) && isMoreOpen(copy.access())) {
        unmet.add(Attribute.MODE);
      }
    }
    return unmet;
  }

  private boolean isMoreOpen(@Nullable Access copy) throws StoreException {
    Access own = ofSource().access();
    return own != null
        && !own.readableByAll()
        && (copy == null || (copy.mode() & ~own.mode()) != 0);
  }

  /** Looks at the copy anew, once it should have been put right. */
  public boolean areKeptBy(Entry copy) throws StoreException {
    return unmetBy(copy, preservation.inTarget(copy)).isEmpty();
  }

  public Remedy remedy(Entry copy) throws StoreException {
    Set<Attribute> changes = changes(copy);
    if (changes.isEmpty()) {
      return Remedy.NOTHING;
    }
    if (!target.traits().realDirectories()) {
      return ServerSideCopy.canCopy(target, target) ? Remedy.UPDATE : Remedy.SEND_AGAIN;
    }
    boolean laidOutOtherwise =
        changes.contains(Attribute.BLOCKSIZE)
            || changes.contains(Attribute.CHECKSUM)
            || changes.contains(Attribute.EC)
            || (changes.contains(Attribute.REPLICATION)
                && !ofCopy(copy).preserved().has(Attribute.REPLICATION));
    return laidOutOtherwise ? Remedy.SEND_AGAIN : Remedy.UPDATE;
  }
}
