package dev.barge.core.merge;

import dev.barge.core.Job;
import dev.barge.core.list.Item;
import dev.barge.core.list.Selection;
import dev.barge.core.list.Tree;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/**
 * The inputs of merged files that a mirror or a verification finds gone from its source. One that
 * was moved, is filtered out or came from another source is not gone.
 */
record GoneInputs(Pass pass, Catalog catalog) {
  /** Stands for the version of each. No store gives it. */
  private static final String VERSION = "(in a merged file)";

  /** Hears of a member for which the job has no source file. */
  void consider(String output, String name, MergeRecord.Member member) throws StoreException {
    if ((pass.is(Job.Kind.MIRROR) || pass.is(Job.Kind.VERIFY))
        && !member.source().moved()
        && wouldBeListed(name, member.source().origin())
        && !mayBeThere(name)) {
      catalog.tables.update(
          "REPLACE INTO gone VALUES (?, ?, ?, 0)", output, name, member.content().length());
    }
  }

  private boolean wouldBeListed(String name, String origin) throws StoreException {
    try {
      for (Tree tree : pass.placement().sources()) {
        if (tree.root().isDirectory()
            && name.startsWith(tree.name())
            && origin.equals(
                Pass.origin(
                    tree.store(), tree.root().path() + name.substring(tree.name().length())))) {
          return tree.selection().selects(name);
        }
      }
      return false;
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }

  /** The job passes it over, or cannot see into a directory or a link on the way to it. */
  private boolean mayBeThere(String name) throws StoreException {
    for (String at = Names.parent(name); !at.isEmpty(); at = Names.parent(at)) {
      if (catalog.tables.first(
              "SELECT 1 FROM source WHERE name IN (?, ?) AND problem IS NOT NULL",
              row -> true,
              at,
              Names.withoutSlash(at))
          != null) {
        return true;
      }
    }
    return catalog.source(name) != null;
  }

  /** Filters on size and age spare what they would not take, and a merged file has one age. */
  void applyAgeAndSize(Item output) throws StoreException {
    for (Item input : in(output)) {
      if (!pass.scope().coversInTarget(input)) {
        catalog.tables.update(
            "DELETE FROM gone WHERE output = ? AND name = ?", output.name(), input.name());
      }
    }
  }

  /** Each has its own name and size, and the merged file's path. */
  List<Item> in(Item output) throws StoreException {
    Entry file = output.entry();
    return catalog.tables.query(
        "SELECT name, size FROM gone WHERE output = ? ORDER BY name",
        row ->
            new Item(
                row.getString(1),
                Entry.file(file.path(), row.getLong(2), file.modifiedMillis(), VERSION, null),
                output.store(),
                true),
        output.name());
  }

  long countIn(String output) throws StoreException {
    return count(output, "1");
  }

  private long count(String output, String condition) throws StoreException {
    return Objects.requireNonNull(
        catalog.tables.first(
            "SELECT count(*) FROM gone WHERE output = ? AND " + condition,
            row -> row.getLong(1),
            output));
  }

  /** Notes that a mirror has let this file go. Returns false if it is not one of these. */
  boolean take(Item file) {
    boolean isInput = file.entry().version().equals(VERSION);
    if (isInput) {
      catalog.tables.update("UPDATE gone SET taken = 1 WHERE name = ?", file.name());
    }
    return isInput;
  }

  boolean areAllTaken(String output) throws StoreException {
    return count(output, "NOT taken") == 0;
  }

  void forget(String output) {
    catalog.tables.update("DELETE FROM gone WHERE output = ?", output);
  }
}
