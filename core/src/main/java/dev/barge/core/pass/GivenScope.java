package dev.barge.core.pass;

import dev.barge.core.execute.CommitOrder;
import dev.barge.core.names.NameList;
import dev.barge.core.names.Scope;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The names that the caller of a pass gave. */
record GivenScope(Scope scope, CommitOrder commitOrder) implements ScopeSource {
  /**
   * Widens each name of a commit marker to the directory that it stands for, whose data then goes
   * first.
   */
  static Scope withCommittedData(Scope scope, CommitOrder commitOrder) {
    if (!(scope.selection() instanceof NameList given)) {
      return scope;
    }
    List<String> names = new ArrayList<>();
    for (String name : given.below("")) {
      String table = commitOrder.tableOf(Names.asDirectory(name));
      names.add(
          Objects.requireNonNullElse(table != null ? table : commitOrder.committedBy(name), name));
    }
    return names.contains("") ? Scope.ALL : Scope.names(names);
  }

  @Override
  public Selection narrow(Placement whole, TargetNotes notes) {
    return scope.isRange()
        ? scope.bounds().and(Selection.of(this::hasAllItCommits, directory -> true))
        : scope.selection();
  }

  @Override
  public boolean completesJob() {
    return scope.isAll();
  }

  @Override
  public boolean holdsMore(String directory) {
    return directory.isEmpty() && !scope.isAll();
  }

  /** False for a commit marker that also stands for data outside the range. */
  private boolean hasAllItCommits(String name) {
    String committed = commitOrder.committedBy(name);
    return committed == null || scope.bounds().covers(committed);
  }
}
