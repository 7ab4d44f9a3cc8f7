package dev.barge.core.attributes;

import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Which attributes a job preserves, and what their values are to be for each source. */
public final class Preservation implements Serializable {
  private static final int SET_USER_ID = 04000;
  private static final int SET_GROUP_ID = 02000;

  private final TaskGroup tasks;
  private final Store target;
  private final Set<Attribute> asked;

  /** A mode that is kept without its ACL depends on the ACL. */
  private final Set<Attribute> needed;

  private Preservation(TaskGroup tasks, Store target, Set<Attribute> asked) {
    this.tasks = tasks;
    this.target = target;
    this.asked = asked;
    this.needed = EnumSet.copyOf(asked);
    if (asked.contains(Attribute.MODE)) {
      needed.add(Attribute.ACL);
    }
  }

  /**
   * Refuses a job whose stores cannot preserve what it names. One that asks for everything is told
   * what has no meaning in them, and goes on.
   */
  public static Preservation admit(
      Set<Attribute> asked, Placement placement, TaskGroup tasks, Consumer<String> notices)
      throws StoreException {
    boolean everything = asked.equals(Attribute.ALL);
    Store target = placement.target();
    Set<Attribute> offered = EnumSet.noneOf(Attribute.class);
    Set<String> remarks = new LinkedHashSet<>();
    for (Tree source : placement.sources()) {
      Set<Attribute> lacking = lackingIn(source.store(), asked);
      offered.addAll(source.store().traits().preservable());
      if (everything && lacking.remove(Attribute.ACL)) {
        remarks.add("Not preserved, since it cannot be read from the source's file system: acl.");
      }
      Set<Attribute> layouts = EnumSet.noneOf(Attribute.class);
      lacking.stream().filter(Attribute::isLayout).forEach(layouts::add);
      if (everything && source.store().traits().has(Flag.MIXED_MOUNTS)) {
        remarks.add(
            "Not preserved, since the source's view mounts more than plain HDFS: "
                + Attribute.labels(layouts)
                + ". To keep them, name the cluster by its hdfs:// URI.");
      }
      lacking.removeIf(attribute -> everything && attribute.isLayout());
      refuse(source.uri(), "cannot tell", lacking, asked);
    }
    Set<Attribute> kept = EnumSet.copyOf(asked);
    Set<Attribute> lacking = lackingIn(target, asked);
    // Most files have no ACL, and those that do fail alone.
    lacking.remove(Attribute.ACL);
    if (everything && lacking.stream().allMatch(Attribute::isLayout)) {
      kept.removeAll(lacking);
      lacking.retainAll(offered);
      if (!lacking.isEmpty()) {
        remarks.add(
            "Not preserved, since the target's file system has no such thing: %s."
                .formatted(Attribute.labels(lacking)));
      }
    } else {
      refuse(target.uri(placement.directory()), "cannot keep", lacking, asked);
    }
    if (placement.mirrorsDirectory()
        && placement.directory().isEmpty()
        && !target.traits().realDirectories()) {
      remarks.add(
          "Not preserved, since the top of a bucket has no metadata: the attributes of "
              + placement.sources().get(0).uri()
              + " itself. To keep them, copy to a prefix.");
    }
    remarks.forEach(notices);
    return new Preservation(tasks, target, kept);
  }

  private static Set<Attribute> lackingIn(Store store, Set<Attribute> asked) {
    Set<Attribute> lacking = EnumSet.copyOf(asked);
    lacking.removeAll(store.traits().preservable());
    return lacking;
  }

  private static void refuse(String uri, String verb, Set<Attribute> lacking, Set<Attribute> asked)
      throws StoreException {
    if (!lacking.isEmpty()) {
      throw StoreException.invalid(
          uri,
          "its store %s %s. %s"
              .formatted(
                  verb,
                  Attribute.labels(lacking),
                  asked.stream()
                          .allMatch(
                              one ->
                                  lacking.contains(one) || one.isLayout() || one == Attribute.ACL)
                      ? "Leave out --preserve."
                      : "Name the others in --preserve=LIST."));
    }
  }

  public Set<Attribute> asked() {
    return asked;
  }

  /** The same without what is dear to ask for, and cannot change unless a file's version does. */
  Preservation ofChangeable() {
    Set<Attribute> others = EnumSet.copyOf(asked);
    return others.remove(Attribute.CHECKSUM) ? new Preservation(tasks, target, others) : this;
  }

  /** Whether {@link #ofSource} needs no call. */
  boolean isListed(Item source) {
    return lists(source.entry(), needed);
  }

  /** Whether {@link #inTarget} needs no call. */
  boolean isListed(Entry inTarget) {
    return lists(inTarget, asked);
  }

  /** A layout that a listing leaves out is one that the entry does not have, or its checksum. */
  private static boolean lists(Entry entry, Set<Attribute> attributes) {
    Set<Attribute> listed = entry.listed().attributes();
    return !listed.isEmpty()
        && attributes.stream()
            .allMatch(one -> (one.isLayout() && one != Attribute.CHECKSUM) || listed.contains(one));
  }

  Attributes ofSource(Item source) throws StoreException {
    return read(source.store(), source.entry(), needed);
  }

  Attributes inTarget(Entry entry) throws StoreException {
    return read(target, entry, asked);
  }

  /** Those that a copy lacks. An id that has no name in the source may have one in the target. */
  public Set<Attribute> unmet(Preserved wanted, Entry copy, Preserved ofCopy)
      throws StoreException {
    Set<Attribute> unmet = wanted.unmetBy(ofCopy);
    if (target.has(DiskAccess.class)
        && (unmet.contains(Attribute.OWNER) || unmet.contains(Attribute.GROUP))) {
      unmet.retainAll(wanted.unmetBy(target.as(DiskAccess.class).numericIds(copy)));
    }
    return unmet;
  }

  Attributes read(Store store, Entry entry, Set<Attribute> attributes) throws StoreException {
    return lists(entry, attributes)
        ? Attributes.of(entry.access()).preserving(entry.listed())
        : tasks.call(
            store.uri(entry.path()),
            attempt -> AttributeAccess.attributes(store, entry, attributes));
  }

  /** What the source's copy must have, given what {@link #ofSource} or a read told of it. */
  Preserved wanted(Item source, Attributes read) throws StoreException {
    Preserved values = read.preserved().only(needed);
    if (!source.store().traits().realDirectories()) {
      values = fromBucket(source, values.requireSound(source.uri()));
    } else if (!target.traits().realDirectories()) {
      requireRestorable(source, values.only(asked));
    }
    Integer mode = values.mode();
    String acl = values.get(Attribute.ACL);
    if (mode != null && acl != null && !asked.contains(Attribute.ACL)) {
      values = values.withMode(AttributeText.modeWithoutAcl(mode, acl));
    }
    values = values.only(asked);
    if (values.has(Attribute.ACL) && !target.traits().preservable().contains(Attribute.ACL)) {
      if (!AttributeText.NONE.equals(acl)) {
        throw Attribute.ACL.cannotKeep(source.uri(), "none can be set in the target.");
      }
      values = values.without(Attribute.ACL);
    }
    if (mode != null && source.entry().isFile() && target.traits().realDirectories()) {
      requireHolder(source, values, mode & SET_USER_ID, Attribute.OWNER);
      requireHolder(source, values, mode & SET_GROUP_ID, Attribute.GROUP);
    }
    return values;
  }

  private static void requireRestorable(Item source, Preserved values) throws StoreException {
    for (Map.Entry<Attribute, String> value : values.values().entrySet()) {
      if (!AttributeText.isSound(value.getKey(), value.getValue())) {
        throw value
            .getKey()
            .cannotKeep(source.uri(), "a bucket's record cannot hold " + value.getValue() + ".");
      }
    }
  }

  private Preserved fromBucket(Item source, Preserved recorded) {
    Entry entry = source.entry();
    if (entry.isDirectory()) {
      return recorded.without(Attribute.REPLICATION).without(Attribute.BLOCKSIZE);
    }
    return recorded.has(Attribute.TIMES)
            || entry.modifiedMillis() == 0
            || !target.traits().realDirectories()
        ? recorded
        : recorded.with(Attribute.TIMES, Long.toString(entry.modifiedMillis()));
  }

  /** A program that runs as its owner must not come to run as the user who copied it. */
  private static void requireHolder(Item source, Preserved values, int bit, Attribute holder)
      throws StoreException {
    if (bit != 0 && !values.has(holder)) {
      throw Attribute.MODE.cannotKeep(
          source.uri(), "it makes the file run as its " + holder.label() + ", which is not kept.");
    }
  }

  /** An object's attributes with the wanted ones in place of all that were asked for. */
  public Attributes replacing(Attributes old, Preserved wanted) {
    Set<Attribute> others = EnumSet.allOf(Attribute.class);
    others.removeAll(asked);
    return old.preserving(old.preserved().only(others).with(wanted));
  }
}
