package dev.barge.core.attributes;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * The modes of a target's existing directories while a job works in them. One that an earlier job
 * left read-only is opened to its owner, and one that is more open than its source is closed, since
 * the files that go in it get their exact modes.
 */
public final class DirectoryModes {
  private static final int OWNER_WRITE_AND_ENTER = 0300;
  private static final int MAX_REMEMBERED_DIRECTORIES = 10_000;

  private final TaskGroup tasks;
  private final Store target;
  private final Preservation preservation;
  private final Map<String, Boolean> lookedAt = new ConcurrentHashMap<>();

  /** The modes that the opened directories go back to. */
  private final Map<String, Integer> opened = new ConcurrentHashMap<>();

  public DirectoryModes(TaskGroup tasks, Store target, Preservation preservation) {
    this.tasks = tasks;
    this.target = target;
    this.preservation = preservation;
  }

  /** Makes a directory fit to copy into. {@code wanted} is what it will get in the end. */
  public void prepare(Entry directory, Preserved wanted) throws StoreException {
    Set<Attribute> needed = EnumSet.of(Attribute.MODE, Attribute.GROUP);
    needed.addAll(wanted.only(Set.of(Attribute.ACL)).attributes());
    Preserved now = preservation.read(target, directory, needed).preserved();
    int mode = opened.getOrDefault(directory.path(), Objects.requireNonNull(now.mode()));
    Integer exact = wanted.mode();
    String acl = wanted.get(Attribute.ACL);
    // Until it has its ACL, the mask would be the group's own rights.
    if (exact != null && acl != null && !acl.equals(now.get(Attribute.ACL))) {
      exact = AttributeText.modeWithoutAcl(exact, acl);
    }
    int closed = exact == null ? mode : mode & (exact | 07700);
    if (exact != null && wanted.unmetBy(now).contains(Attribute.GROUP)) {
      closed &= ~070 | (exact & 07) << 3;
    }
    int working = closed | OWNER_WRITE_AND_ENTER;
    try {
      if (working != mode) {
        set(directory.path(), working);
      }
    } catch (StoreException e) {
      // A user who is not the owner may be able to write there anyway.
      if (closed != mode || !e.isAnswer()) {
        throw e;
      }
      return;
    }
    if (working != closed) {
      opened.put(directory.path(), closed);
    }
  }

  /** Makes a directory fit to delete from, if it can. */
  public void open(String path) {
    if (lookedAt.size() >= MAX_REMEMBERED_DIRECTORIES) {
      lookedAt.clear();
    }
    // Others who want the same directory wait until it is open.
    lookedAt.computeIfAbsent(path, this::tryToOpen);
  }

  private boolean tryToOpen(String path) {
    try {
      Entry directory = tasks.stat(target, path);
      if (directory != null && directory.isDirectory()) {
        prepare(directory, Preserved.NONE);
      }
      return true;
    } catch (StoreException e) {
      // The change that needs it will fail, and say why.
      return false;
    }
  }

  /** Makes read-only again what was opened, and is still there. */
  public void restore(BiConsumer<String, StoreException> onFailure) throws StoreException {
    tasks.forEach(
        opened.entrySet(),
        directory -> {
          try {
            if (tasks.stat(target, directory.getKey()) != null) {
              set(directory.getKey(), directory.getValue());
            }
          } catch (StoreException e) {
            onFailure.accept(directory.getKey(), e);
          }
        });
    opened.clear();
  }

  private void set(String path, int mode) throws StoreException {
    Attributes attributes = Attributes.only(Preserved.NONE.withMode(mode));
    tasks.setAttributes(target, Entry.directory(path, 0, null), attributes);
  }
}
