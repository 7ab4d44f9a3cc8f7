package dev.barge.core.merging;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/**
 * The inputs of merged files that a mirror or a verification finds gone from its source. One that
 * was moved or is filtered out is not gone.
 */
record GoneInputs(MergeContext context, Catalog catalog) {
  /** A condition in SQL for the merged files that have any. */
  static final String ARE_IN_OUTPUT = "EXISTS (SELECT 1 FROM gone WHERE output = outputs.name)";

  /** Stands for the version of each. No store gives it. */
  static final String OWN = "(in a merged file)";

  /** The same for one that came from another source. */
  static final String FOREIGN = "(in a merged file, from elsewhere)";

  /** Hears of a member for which the job has no source file. */
  void consider(String output, String name, MergeRecord.Member member) throws StoreException {
    if (!(context.is(JobSpec.Kind.MIRROR) || context.is(JobSpec.Kind.VERIFY))
        || member.source().moved()) {
      return;
    }
    List<Tree> trees = sourcesThatLack(name);
    boolean own =
        trees.stream().anyMatch(tree -> originIn(tree, name).equals(member.source().origin()));
    // The source may be a merged tree itself, which has the merged file and not its inputs.
    if (own || (!trees.isEmpty() && !sourcesThatLack(output).isEmpty())) {
      catalog.tables.update(
          "REPLACE INTO gone VALUES (?, ?, ?, ?, 0)",
          output,
          name,
          member.content().length(),
          own ? OWN : FOREIGN);
    }
  }

  private static String originIn(Tree tree, String name) {
    return MergeContext.origin(tree.store(), tree.pathOf(name));
  }

  /** Those whose listings would have shown a file of this name, if none has. */
  private List<Tree> sourcesThatLack(String name) throws StoreException {
    List<Tree> trees = new ArrayList<>();
    for (Tree tree : context.placement().sources()) {
      if (tree.root().isDirectory()
          && name.startsWith(tree.name())
          && Selection.checked(() -> tree.selection().selects(name))) {
        trees.add(tree);
      }
    }
    return trees.isEmpty() || mayBeThere(name) ? List.of() : trees;
  }

  /** The job passes it over, or cannot see into a directory or a link on the way to it. */
  private boolean mayBeThere(String name) throws StoreException {
    for (String at = Names.parent(name); !at.isEmpty(); at = Names.parent(at)) {
      if (catalog.tables.exists(
          "SELECT 1 FROM source WHERE name IN (?, ?) AND problem IS NOT NULL",
          at,
          Names.withoutSlash(at))) {
        return true;
      }
    }
    return catalog.source(name) != null;
  }

  /** Filters on size and age spare what they would not take, and a merged file has one age. */
  void applyAgeAndSize(Item output) throws StoreException {
    for (Item input : in(output)) {
      if (!context.coverage().coversInTarget(input)) {
        catalog.tables.update(
            "DELETE FROM gone WHERE output = ? AND name = ?", output.name(), input.name());
      }
    }
  }

  /** Each has its own name and size, and the merged file's path. */
  List<Item> in(Item output) throws StoreException {
    Entry file = output.entry();
    return catalog.tables.query(
        "SELECT name, size, version FROM gone WHERE output = ? ORDER BY name",
        row ->
            new Item(
                row.getString(1),
                Entry.file(
                    file.path(), row.getLong(2), file.modifiedMillis(), row.getString(3), null),
                output.store()),
        output.name());
  }

  long countIn(String output) throws StoreException {
    return catalog.tables.count("SELECT count(*) FROM gone WHERE output = ?", output);
  }

  /** Notes that a mirror has let this one go. */
  void take(Item input) {
    catalog.tables.update("UPDATE gone SET taken = 1 WHERE name = ?", input.name());
  }

  boolean areAllTaken(String output) throws StoreException {
    return !catalog.tables.exists("SELECT 1 FROM gone WHERE output = ? AND NOT taken", output);
  }

  void forget(String output) {
    catalog.tables.update("DELETE FROM gone WHERE output = ?", output);
  }
}
