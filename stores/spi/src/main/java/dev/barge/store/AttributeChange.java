package dev.barge.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Gives attributes to a file or directory in a file system, in an order that works for a user with
 * no special rights, and that at no moment lets in anyone whom both ends keep out.
 */
public final class AttributeChange {
  /** Setting these takes the right to read or write, which a mode can take from the owner. */
  private static final List<Attribute> NEED_RIGHTS =
      List.of(Attribute.XATTR, Attribute.REPLICATION, Attribute.EC, Attribute.TIMES);

  private static final int OWNER_READ_WRITE = 0600;
  private static final int SET_ID = 06000;

  private final String uri;
  private final Setter setter;
  private final Preserved wanted;
  private final Set<Attribute> changes;
  private int mode;

  /** Sets one attribute to its value among the given ones. With an ACL, the mode is given too. */
  public interface Setter {
    void set(Attribute attribute, Preserved values) throws StoreException;
  }

  /** {@code now} must have the mode. Whatever else it lacks is set, equal or not. */
  public AttributeChange(String uri, Preserved now, Preserved wanted, Setter setter) {
    this.uri = uri;
    this.setter = setter;
    this.wanted = wanted;
    this.changes = wanted.unmetBy(now);
    this.mode = Objects.requireNonNull(now.mode());
  }

  public void apply() throws StoreException {
    if (changes.contains(Attribute.BLOCKSIZE)) {
      throw Attribute.BLOCKSIZE.cannotKeep(uri, "it is fixed when a file is created.");
    }
    setWhatNeedsRights();
    Integer exact = wanted.mode();
    boolean handedOver = changes.contains(Attribute.OWNER) || changes.contains(Attribute.GROUP);
    if (handedOver && exact != null && (mode & ~exact & 077) != 0) {
      setMode(Attribute.MODE, mode & (exact | 0700));
    }
    if (exact == null && changes.contains(Attribute.GROUP)) {
      closeToNewGroup();
    }
    for (Attribute holder : List.of(Attribute.GROUP, Attribute.OWNER)) {
      if (changes.contains(holder)) {
        set(holder, holder, wanted);
      }
    }
    boolean newAcl = changes.contains(Attribute.ACL);
    if (newAcl) {
      // When an ACL goes, its mask must not become the group's own rights.
      int bits = exact != null ? exact : new Access(mode, null).modeInAnyGroup();
      set(Attribute.ACL, Attribute.ACL, wanted.withMode(bits));
    }
    // A new owner or group clears the set-id bits.
    if (exact != null && (exact != mode || newAcl || (handedOver && (exact & SET_ID) != 0))) {
      setMode(Attribute.MODE, exact);
    }
  }

  /** The old group's rights must not pass to the new one, unless an ACL says what that gets. */
  private void closeToNewGroup() throws StoreException {
    int closed = (mode & ~0777) | new Access(mode & 0777, null).modeInAnyGroup();
    String acl = wanted.get(Attribute.ACL);
    if (closed != mode && (acl == null || acl.equals(AttributeText.NONE))) {
      setMode(Attribute.GROUP, closed);
    }
  }

  private void setWhatNeedsRights() throws StoreException {
    List<Attribute> due = new ArrayList<>(NEED_RIGHTS);
    due.retainAll(changes);
    int before = mode;
    boolean locked = !due.isEmpty() && (before & OWNER_READ_WRITE) != OWNER_READ_WRITE;
    if (locked) {
      setMode(due.get(0), before | OWNER_READ_WRITE);
    }
    try {
      for (Attribute attribute : due) {
        set(attribute, attribute, wanted);
      }
    } finally {
      if (locked) {
        setMode(due.get(0), before);
      }
    }
  }

  private void setMode(Attribute purpose, int bits) throws StoreException {
    set(purpose, Attribute.MODE, Preserved.NONE.withMode(bits));
    mode = bits;
  }

  private void set(Attribute purpose, Attribute attribute, Preserved values) throws StoreException {
    try {
      setter.set(attribute, values);
    } catch (StoreException e) {
      throw purpose.blame(uri, e);
    }
  }
}
