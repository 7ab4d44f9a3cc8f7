package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.OwnFiles;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.select.Filter;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.testkit.memory.MemorySite;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes policies, and whole plans of two sites in memory. */
final class Plans {
  private Plans() {}

  static Policy policy(String command, Existing existing, Store target) {
    boolean moves = command.equals("mv");
    CopyRules rules =
        new CopyRules(
            target,
            "t/",
            existing,
            command.equals("mirror")
                ? CopyRules.OnConflict.REPLACE_EDITED
                : CopyRules.OnConflict.FAIL,
            moves,
            moves,
            false,
            false,
            false,
            false,
            ContentType.BY_SUFFIX,
            null);
    return switch (command) {
      case "cp" -> new CopyPolicy(rules);
      case "mirror" -> new MirrorPolicy(rules);
      case "mv" -> new MovePolicy(rules);
      default -> new VerifyPolicy(target, false);
    };
  }

  /** Of the source's s/ and the target's t/. */
  static List<Step> plan(String command, MemorySite source, MemorySite target)
      throws StoreException {
    return plan(
        command, source, target, RecordedState.none(target.store()), new Restart(), item -> item);
  }

  /** {@code listed} sees each item of the target as it is read. */
  static List<Step> plan(
      String command,
      MemorySite source,
      MemorySite target,
      RecordedState history,
      Restart restart,
      StoreFunction<Item, Item> listed)
      throws StoreException {
    List<Step> steps = new ArrayList<>();
    try (TaskGroup tasks = new TaskGroup(Tuning.from(Map.of()))) {
      Lister lister = new Lister(tasks);
      Entry top = target.store().stat("t/");
      List<Tree> sources =
          List.of(new Tree(source.store(), source.store().stat("s/"), "", Selection.ALL));
      List<Tree> counterparts =
          top == null ? List.of() : List.of(new Tree(target.store(), top, "", Selection.ALL));
      DiffInput sides =
          new DiffInput(
              new Placement(target.store(), "t/", top, sources, counterparts, true, ""),
              new Lookahead(lister.open(sources)),
              new Lookahead(lister.open(counterparts).map(listed)),
              DiffInput.Transforms.NONE);
      Coverage coverage = new Coverage(Filter.ALL, new OwnFiles(), new OwnFiles(), null);
      new Diff(
              sides,
              coverage,
              history,
              policy(command, Existing.UPDATE, target.store()),
              steps::add,
              restart)
          .run(new Progress());
    }
    return steps;
  }

  /** The step's kind, and what else it was given to decide. */
  static String describe(Step step) {
    String kind = step.getClass().getSimpleName();
    if (step instanceof Step.Compare compare) {
      return kind + " " + compare.mode();
    }
    if (step instanceof Step.EnterDirectory directory) {
      return (directory.problem() != null ? "Blocked " : directory.exists() ? "Existing " : "New ")
          + directory.creation();
    }
    return step instanceof Step.Refresh refresh && !refresh.proven() ? "Accept" : kind;
  }
}
