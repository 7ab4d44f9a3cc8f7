package dev.barge.core.list;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.OrNull;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Set;

/** Takes from a source directory's access what its ACL denies, which no listing shows. */
public final class DeniedAccess {
  private DeniedAccess() {}

  public static Cursor among(Cursor items, Set<Attribute> preserved, TaskGroup tasks) {
    return items.map(
        item ->
            item.entry().isDirectory()
                ? item.with(of(item.store(), item.entry(), preserved, tasks))
                : item);
  }

  /** Takes a call only for a directory that has an ACL, and whose mode lets everyone in. */
  public static Entry of(Store store, Entry entry, Set<Attribute> preserved, TaskGroup tasks)
      throws StoreException {
    Access listed = entry.access();
    // Exact modes and ACLs need no such care.
    boolean exact = preserved.contains(Attribute.MODE) || preserved.contains(Attribute.ACL);
    if (exact || !entry.isDirectory() || listed == null || !entry.hasAcl()) {
      return entry;
    }
    Details details = OrNull.ifRefused(() -> tasks.details(store, entry));
    // An ACL that cannot be read may deny anything.
    return entry.withAccess(
        details == null ? new Access(listed.mode() & 0700, null) : details.attributes().access());
  }
}
