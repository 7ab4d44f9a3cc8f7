package dev.barge.cli.dialect;

import dev.barge.core.browse.Browser;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.SortedItems;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.select.Filter;
import dev.barge.core.select.FilterBuilder;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DistCp's -xtrack: sorted listings of both sides, for a later step to delete by. */
record DistCpTracking(Invocation call, DistCpPlacement placement, Filter filter, String directory) {
  /** Null if none are to be written. */
  static @Nullable DistCpTracking of(
      Invocation call, DistCpPlacement placement, List<String> excludes) throws StoreException {
    ParsedOptions words = call.words();
    String typed = words.value("xtrack");
    if (typed == null || call.isDryRun()) {
      return null;
    }
    if (words.has("delete") || words.has("atomic")) {
      call.message("-xtrack writes nothing with -delete or -atomic, as in DistCp.");
      return null;
    }
    FilterBuilder filter = Filter.builder();
    excludes.forEach(filter::excludeUri);
    return new DistCpTracking(
        call, placement, filter.build(), Names.asDirectory(call.target(typed)));
  }

  /** Call it once the job has ended well. */
  void write() throws StoreException {
    ParsedOptions words = call.words();
    Stores.Lookup target = call.targets().lookUp(placement.target().location());
    boolean isNew = placement.target().entry() == null;
    try (SortedItems sources = new SortedItems();
        SortedItems copies = new SortedItems()) {
      for (HadoopPaths.Found source : placement.sources()) {
        boolean keepsName =
            source.isDirectory()
                ? !placement.takesContents() && !(isNew && placement.isOneDirectory())
                : placement.isIntoDirectory();
        boolean withTop = !placement.takesContents() || words.has("updateRoot");
        list(call.sources(), source.store(), source.entry(), keepsName, withTop, sources);
      }
      Entry top = target.entry();
      if (top != null) {
        boolean keepsName = top.isDirectory() && !placement.takesContents() && !isNew;
        list(call.targets(), target.store(), top, keepsName, !placement.takesContents(), copies);
      }
      publish(sources, "source_sorted.seq");
      publish(copies, "target_sorted.seq");
    }
  }

  private void list(
      Browser side, Store store, Entry top, boolean keepsName, boolean withTop, SortedItems rows)
      throws StoreException {
    String name = keepsName ? Names.last(top.path()) : "";
    Tree tree = filter.applyTo(new Tree(store, top, "", Selection.ALL));
    if ((withTop || top.isFile()) && tree.selection().selects("")) {
      add(name, new Item(name, top, store), rows);
    }
    if (top.isFile()) {
      return;
    }
    try (Cursor cursor = side.walk(tree)) {
      String last = "";
      for (Item item = cursor.next(); item != null; item = cursor.next()) {
        // What is left out of the sources' listing would be deleted.
        if (item.entry().problem() != null) {
          throw item.failure();
        }
        if (item.selected() && !item.name().isEmpty()) {
          // A bucket does not list the directories that its keys imply.
          for (String up = Names.parent(item.name()); !last.startsWith(up); up = Names.parent(up)) {
            add(name + up, Item.unnamed(store, Entry.directory(top.path() + up, 0, null)), rows);
          }
          add(name + item.name(), item, rows);
          last = item.name();
        }
      }
    }
  }

  private static void add(String name, Item item, SortedItems rows) throws StoreException {
    rows.add(name.isEmpty() ? "" : "/" + Names.withoutSlash(name), item);
  }

  private void publish(SortedItems rows, String name) throws StoreException {
    DistCpListing listing = new DistCpListing();
    try (StagedFile file = new StagedFile(/* gzip= */ false)) {
      file.add(listing::writeHeader);
      for (SortedItems.Keyed next = rows.next(); next != null; next = rows.next()) {
        SortedItems.Keyed row = next;
        file.add(out -> listing.writeRow(out, row.key(), row.item()));
      }
      file.publish(call.targets(), call.location(directory + name));
    }
  }
}
