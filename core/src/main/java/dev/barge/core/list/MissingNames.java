package dev.barge.core.list;

import dev.barge.core.names.Glob;
import dev.barge.core.names.NameList;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Adds to a tree's items a failure, in its place, for each required name that is not there. */
final class MissingNames implements Cursor {
  private static final String MISSING = "is in the list of names, but not in the source.";
  private static final int ITEMS_AHEAD = 256;

  private final TaskGroup tasks;
  private final Tree tree;
  private final Cursor cursor;
  private final List<String> required;
  private final Deque<Upcoming> upcoming = new ArrayDeque<>();

  /** Links and unreadable directories, whose own failure speaks for the names below them. */
  private final Set<String> closedDirectories = new HashSet<>();

  private int position;
  private @Nullable Item head;
  private boolean ended;

  /** An item in line, which is dropped if a look-up finds its name after all. */
  private record Upcoming(Item item, @Nullable Future<Boolean> exists) {}

  MissingNames(TaskGroup tasks, Tree tree, Cursor cursor) {
    this.tasks = tasks;
    this.tree = tree;
    this.cursor = cursor;
    this.required = tree.selection().required();
  }

  static boolean isMissing(Entry entry) {
    return entry.problem() != null && entry.problem().startsWith(MISSING);
  }

  @Override
  public void start() {
    cursor.start();
  }

  @Override
  public @Nullable Item next() throws StoreException {
    while (true) {
      boolean more = true;
      // Reading on while a look-up is first in line lets the next ones run beside it.
      while (more
          && (upcoming.isEmpty()
              || (upcoming.getFirst().exists() != null && upcoming.size() < ITEMS_AHEAD))) {
        more = advance();
      }
      Upcoming first = upcoming.pollFirst();
      if (first == null) {
        return null;
      }
      if (first.exists() == null || !Threads.await(first.exists())) {
        return first.item();
      }
    }
  }

  /** Deals with the next name or item, whichever sorts first. False if there is neither. */
  private boolean advance() throws StoreException {
    if (head == null && !ended) {
      head = cursor.next();
      ended = head == null;
    }
    if (position < required.size()
        && (head == null || Names.compare(required.get(position), head.name()) <= 0)) {
      check(required.get(position++), head);
      return true;
    }
    if (head == null) {
      return false;
    }
    if (head.entry().problem() != null) {
      closedDirectories.add(Names.asDirectory(head.name()));
    }
    upcoming.addLast(new Upcoming(head, null));
    head = null;
    return true;
  }

  private void check(String name, @Nullable Item following) {
    String directory = Names.asDirectory(name);
    String next = following == null ? "" : following.name();
    if (next.equals(name)
        || next.startsWith(directory)
        || !tree.selection().selects(name)
        || isClosed(directory)) {
      return;
    }
    // "x.bak" comes between "x" and "x/", and another rule may hide all that is in a directory.
    boolean mayBeDirectory =
        (next.startsWith(name) && next.charAt(name.length()) < '/')
            || !(tree.selection() instanceof NameList);
    upcoming.addLast(
        new Upcoming(
            new Item(name, Entry.unusable(tree.pathOf(name), reason(name)), tree.store()),
            mayBeDirectory ? tasks.lookUp(() -> isDirectory(directory)) : null));
  }

  private boolean isClosed(String directory) {
    for (String above = directory; !above.isEmpty(); above = Names.parent(above)) {
      if (closedDirectories.contains(above)) {
        return true;
      }
    }
    return false;
  }

  private boolean isDirectory(String name) throws StoreException {
    // Top down on a file system, where a look-up below a file is an error.
    int slash = tree.store().traits().realDirectories() ? name.indexOf('/') : name.length() - 1;
    for (; slash >= 0; slash = name.indexOf('/', slash + 1)) {
      Entry entry = tree.lookUp(name.substring(0, slash + 1), tasks);
      if (entry == null || !entry.isDirectory()) {
        return false;
      }
    }
    return true;
  }

  private String reason(String name) {
    String cure =
        tree.root().isUnlisted()
            ? " Correct the line, or if it names a directory, allow listing."
            : " Correct the line, or remove it.";
    if (!name.equals(name.stripTrailing())) {
      cure = " Its line ends in a space or tab, which counts as part of the name.";
    } else if (!name.equals(name.stripLeading())) {
      cure = " Its line starts with a space or tab, which counts as part of the name.";
    } else if (Glob.firstSpecial(name, 0) >= 0 || name.startsWith("#") || name.startsWith("\"")) {
      cure = " Names are literal: a list has no globs, comments or quotes.";
    } else if (name.contains("\\")) {
      cure = " A backslash is part of a name: write / between directories.";
    }
    return MISSING + cure;
  }

  @Override
  public void close() {
    cursor.close();
    for (Upcoming unread : upcoming) {
      if (unread.exists() != null) {
        unread.exists().cancel(false);
      }
    }
  }
}
