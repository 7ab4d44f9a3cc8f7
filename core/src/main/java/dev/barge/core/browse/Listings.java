package dev.barge.core.browse;

import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.SortedEntries;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Stores.Source;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.Objects;

/** Lists what a location names, in any store. */
public final class Listings {
  private Listings() {}

  /** Receives entries, under names relative to the listed directory. */
  public interface Visitor {
    /** Returns whether to go on. */
    boolean visit(String name, Entry entry);
  }

  /** Lists a file, a directory, or the matches of a glob. */
  public static void list(
      Location location, boolean recursive, Settings settings, Tuning tuning, Visitor visitor)
      throws StoreException {
    try (TaskGroup tasks = new TaskGroup(tuning);
        Stores stores = new Stores(settings, tasks)) {
      list(new Lister(tasks), stores.find(location), recursive, visitor);
    }
  }

  static void list(Lister lister, Source source, boolean recursive, Visitor visitor)
      throws StoreException {
    Entry root = source.root();
    if (!root.isDirectory()) {
      visitor.visit(Names.last(root.path()), root);
    } else if (recursive || source.glob() != null) {
      listTree(lister, source, recursive, visitor);
    } else {
      listChildren(lister, source, visitor);
    }
  }

  private static void listChildren(Lister lister, Source source, Visitor visitor)
      throws StoreException {
    String directory = source.root().path();
    try (SortedEntries entries = lister.children(source.store(), directory)) {
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        String name = entry.path().substring(directory.length());
        if (!name.isEmpty()
            && !Names.isWorkFile(Names.withoutSlash(name))
            && !visitor.visit(name, entry)) {
          return;
        }
      }
    }
  }

  private static void listTree(Lister lister, Source source, boolean recursive, Visitor visitor)
      throws StoreException {
    Selection matches = Objects.requireNonNullElse(source.glob(), Selection.ALL);
    Selection selection = recursive ? matches : matches.outermost();
    String shown = null;
    try (Cursor cursor =
        lister.openUnchecked(new Tree(source.store(), source.root(), "", selection))) {
      for (Item item = cursor.next(); item != null; item = cursor.next()) {
        if (item.name().isEmpty() || (!item.selected() && item.entry().problem() == null)) {
          continue;
        }
        String name = recursive ? item.name() : outermostMatch(item.name(), selection);
        Entry entry = name.equals(item.name()) ? item.entry() : Entry.directory(name, 0, null);
        if (!name.equals(shown) && !visitor.visit(name, entry)) {
          return;
        }
        shown = name;
      }
    }
    if (shown == null && source.glob() != null) {
      throw source.matchesNothing();
    }
  }

  private static String outermostMatch(String name, Selection selection) {
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      if (selection.selects(name.substring(0, slash + 1))) {
        return name.substring(0, slash + 1);
      }
    }
    return name;
  }
}
