package dev.barge.core.execute;

import dev.barge.core.attributes.DirectoryAccess;
import dev.barge.core.list.Item;
import dev.barge.core.placement.Coverage;
import dev.barge.core.plan.DirectoryMatch;
import dev.barge.core.plan.FileMatch;
import dev.barge.core.plan.Obstacle;
import dev.barge.core.plan.Step;
import dev.barge.core.plan.StepExecutor;
import dev.barge.core.runtime.Progress;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the plan of a copy, a mirror or a move. It follows the plan through the target's
 * directories and says when each step may run: data at once, commit markers after their data, and
 * deletions at the end. If the plan breaks off, the markers of unfinished directories never run.
 */
public final class CopyExecutor implements StepExecutor {
  private final StepRunner runner;
  private final Progress progress;
  private final DeletionQueue deletions;
  private final CommitOrder commitOrder;
  private final Coverage.Unseen unseen;
  private final Consumer<Item> passedOver;

  /** The directories that the plan is in, the innermost first. */
  private final Deque<Visit> visits = new ArrayDeque<>();

  private static final class Visit {
    final Step.EnterDirectory step;
    final Directory directory;

    /** The table whose commit log this directory is or is in. */
    @Nullable Directory table;

    /** Where its steps wait, if something must be deleted first. */
    @Nullable BlockedSteps blocked;

    /** Whether it is still to be made at its end. */
    boolean unused;

    Visit(Step.EnterDirectory step, Directory directory) {
      this.step = step;
      this.directory = directory;
    }
  }

  public CopyExecutor(
      StepRunner runner,
      CommitOrder commitOrder,
      Coverage.Unseen unseen,
      Consumer<Item> passedOver) {
    this.runner = runner;
    this.progress = runner.destination().progress();
    this.deletions = runner.deletions();
    this.commitOrder = commitOrder;
    this.unseen = unseen;
    this.passedOver = passedOver;
  }

  @Override
  public void accept(Step step) throws StoreException {
    while (!visits.isEmpty() && !step.name().startsWith(visits.getFirst().directory.name())) {
      leave();
    }
    if (step instanceof Step.MarkDirectory marker) {
      markDirectory(marker.match());
    } else if (step instanceof Step.OnFile file) {
      transfer(file, visits.getFirst());
    } else if (step instanceof Step.EnterDirectory directory) {
      enter(directory);
    } else if (step instanceof Step.Delete delete) {
      countSurplus(delete.item());
      deletions.delete(delete.item());
    } else if (step instanceof Step.Leave leave) {
      countSurplus(leave.item());
    } else if (step instanceof Step.PassOver pass) {
      passedOver.accept(pass.item());
    } else if (step instanceof Step.Unlisted unlisted) {
      progress.targetDirectoryUnlisted();
      deletions.unlisted(unlisted.item());
    } else if (step instanceof Step.Fail fail) {
      if (fail.item().isUnlisted()) {
        deletions.unlisted(fail.item());
      }
      fail(fail.item(), fail.reason());
    } else {
      throw new IllegalArgumentException("Not a step of a copy: " + step);
    }
  }

  @Override
  public void finish() throws StoreException {
    while (!visits.isEmpty()) {
      leave();
    }
  }

  private void countSurplus(Item item) {
    if (item.isLeaf()) {
      progress.foundOnlyInTarget();
    }
  }

  private void transfer(Step.OnFile step, Visit visit) throws StoreException {
    Item source = step.match().source();
    // A bucket's own marker is copied; otherwise a directory that has files needs none.
    visit.unused &= !source.store().traits().realDirectories();
    progress.foundFile(source.entry().size());
    runner.directories().reached(source);
    Directory directory = visit.directory;
    PendingStep.Transfer transfer =
        new PendingStep.Transfer(
            step, System.nanoTime(), directory, Objects.requireNonNullElse(visit.table, directory));
    BlockedSteps blocked = blockedBy(step.match().obstacle());
    if (visit.table != null) {
      visit.table.holdCommitLog(transfer);
    } else if (commitOrder.isMarker(source.name().substring(directory.name().length()))) {
      directory.holdSuccessMarker(transfer);
    } else {
      schedule(transfer, blocked);
    }
  }

  private void enter(Step.EnterDirectory step) throws StoreException {
    DirectoryMatch match = step.match();
    Visit outer = visits.peekFirst();
    Directory directory =
        runner.newDirectory(
            outer == null ? null : outer.directory,
            match.name(),
            match.access(),
            match.target(),
            step.exists());
    directory.markedBy(match.marker());
    Visit visit = new Visit(step, directory);
    StoreException problem = step.problem();
    Item source = match.source();
    if (outer != null) {
      visit.table =
          outer.table == null && commitOrder.isLog(Names.last(match.name()))
              ? outer.directory
              : outer.table;
      visit.blocked = problem == null ? blockedBy(match.obstacle()) : outer.blocked;
      if (source != null && source.selected()) {
        deletions.sourceDirectory(source);
        outer.unused &= !source.store().traits().realDirectories();
      }
    }
    visits.push(visit);
    if (visit.blocked != null) {
      visit.blocked.hold(directory);
    }
    if (runner.guard().hasFailuresIn(match.name())) {
      directory.markFailed();
    }
    if (source != null && problem == null) {
      directory.standsFor(source);
      runner.directories().entered(source, directory);
    }
    visit.unused = step.creation() == Step.Creation.IF_UNUSED;
    if (step.creation() == Step.Creation.NOW) {
      create(visit);
    }
  }

  /** All that one obstacle blocks waits together. */
  private @Nullable BlockedSteps blockedBy(@Nullable Obstacle obstacle) {
    BlockedSteps outer = visits.getFirst().blocked;
    if (obstacle == null || (outer != null && outer.path().equals(obstacle.path()))) {
      return outer;
    }
    BlockedSteps steps = new BlockedSteps(obstacle, runner);
    deletions.clearWayFor(steps);
    return steps;
  }

  private void create(Visit visit) throws StoreException {
    StoreException problem = visit.step.problem();
    if (problem != null) {
      fail(Objects.requireNonNull(visit.step.match().source()), problem);
    } else if (!visit.directory.exists()) {
      schedule(new PendingStep.MakeDirectory(visit.directory), visit.blocked);
    }
  }

  private void leave() throws StoreException {
    Visit visit = visits.getFirst();
    Directory directory = visit.directory;
    if (visit.unused
        && (visit.step.problem() != null
            || (!directory.exists() && !unseen.isIn(directory.name())))) {
      create(visit);
    }
    visits.pop();
    if (directory.hasSuccessMarker()) {
      deletions.beforeSuccessMarker(directory);
    }
    directory.finished(true);
  }

  private void markDirectory(FileMatch match) throws StoreException {
    Item marker = match.source();
    deletions.sourceDirectory(marker);
    // Any other marker has keys below its name, which make the directory.
    if (marker.isFolderMarker()) {
      Visit visit = visits.getFirst();
      DirectoryAccess access = visit.step.match().access().enter(null, null, runner.target());
      Directory marked =
          runner.newDirectory(visit.directory, marker.markedDirectory() + "/", access, null, false);
      schedule(new PendingStep.MakeDirectory(marked), visit.blocked);
      marked.finished(true);
    }
  }

  private void fail(Item item, StoreException reason) throws StoreException {
    progress.foundFile(item.entry().size());
    schedule(PendingStep.Failure.of(item, reason, visits.getFirst().directory), null);
  }

  private void schedule(PendingStep step, @Nullable BlockedSteps blocked) throws StoreException {
    step.owner().expect();
    if (blocked != null) {
      blocked.hold(step);
    } else {
      runner.submit(step);
    }
  }
}
