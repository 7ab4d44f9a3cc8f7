package dev.barge.core.merging;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.match.Selection;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/**
 * The inputs of merged files that a mirror or a verification finds gone from its source. One that
 * was moved or is filtered out is not gone.
 */
record GoneInputs(MergeContext pass, Catalog catalog) {
  /** Stands for the version of each. No store gives it. */
  private static final String OWN = "(in a merged file)";

  /** The same for one that came from another source. */
  private static final String FOREIGN = "(in a merged file, from elsewhere)";

  /** Hears of a member for which the job has no source file. */
  void consider(String output, String name, MergeRecord.Member member) throws StoreException {
    if (!(pass.is(JobSpec.Kind.MIRROR) || pass.is(JobSpec.Kind.VERIFY))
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
    return MergeContext.origin(
        tree.store(), tree.root().path() + name.substring(tree.name().length()));
  }

  /** Those whose listings would have shown a file of this name, if none has. */
  private List<Tree> sourcesThatLack(String name) throws StoreException {
    try {
      List<Tree> trees =
          pass.placement().sources().stream()
              .filter(tree -> tree.root().isDirectory() && name.startsWith(tree.name()))
              .filter(tree -> tree.selection().selects(name))
              .toList();
      return trees.isEmpty() || mayBeThere(name) ? List.of() : trees;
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
      if (!pass.coverage().coversInTarget(input)) {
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

  static boolean includes(Item file) {
    return file.entry().version().equals(OWN) || isForeign(file);
  }

  static boolean isForeign(Item file) {
    return file.entry().version().equals(FOREIGN);
  }

  /** Notes that a mirror has let this one go. */
  void take(Item input) {
    catalog.tables.update("UPDATE gone SET taken = 1 WHERE name = ?", input.name());
  }

  boolean areAllTaken(String output) throws StoreException {
    return count(output, "NOT taken") == 0;
  }

  void forget(String output) {
    catalog.tables.update("DELETE FROM gone WHERE output = ?", output);
  }
}
