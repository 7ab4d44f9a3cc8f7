package dev.barge.core.execute;

import dev.barge.core.attributes.DirectoryAccess;
import dev.barge.core.list.Item;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.CopyRules;
import dev.barge.core.plan.FileMatch;
import dev.barge.core.plan.Step;
import dev.barge.core.read.InputFiles;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileMeter;
import dev.barge.core.write.Producer;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of one walk on the workers, once their turn has come, and reports their outcomes.
 *
 * @param rootCreated whether the directory that the job goes to was created ahead of the walk
 */
public record StepRunner(
    Destination destination,
    CopyRules rules,
    MovedFiles moved,
    TargetWriter writer,
    DirectoryHooks directories,
    DeletionQueue deletions,
    WriteGuard guard,
    Consumer<Outcome> outcomes,
    Consumer<String> notices,
    AtomicBoolean rootCreated) {
  TaskGroup tasks() {
    return destination.tasks();
  }

  Store target() {
    return destination.store();
  }

  /** Takes a step from the walk, which it may hold up. */
  void submit(PendingStep pending) throws StoreException {
    tasks().requireGoingOn();
    if (pending instanceof PendingStep.Transfer transfer) {
      FileMatch match = transfer.step().match();
      // Handing an unchanged file to a worker would cost more than all else that is done for it.
      if (transfer.step() instanceof Step.Skip) {
        run(pending);
        return;
      }
      if (match.target() == null && !guard.admitsNew(match.source())) {
        return;
      }
    }
    tasks().submit(() -> run(pending));
  }

  /** Takes steps that were held back, from any thread and without waiting. */
  public void release(List<PendingStep> steps) {
    tasks().submitParts(steps.size(), index -> run(steps.get(index)));
  }

  private void run(PendingStep pending) {
    if (tasks().isCancelled()) {
      pending.owner().finished(false);
    } else if (pending instanceof PendingStep.Transfer transfer
        && transfer.step() instanceof Step.Skip skip) {
      Item source = skip.match().source();
      destination.progress().done(source.entry().size());
      finish(
          pending,
          outcome(Action.SKIPPED, source)
              .verified(
                  Verification.LEDGER, Objects.requireNonNull(skip.match().row()).checksum()));
    } else if (pending instanceof PendingStep.Transfer transfer) {
      new FileTransfer(this, transfer).start();
    } else if (pending instanceof PendingStep.Failure failure) {
      destination.progress().done(failure.outcome().size());
      finish(pending, failure.outcome());
    } else {
      makeDirectory(pending);
    }
  }

  Outcome outcome(Action action, Item source) {
    return Outcome.of(
        action,
        source.name(),
        source.uri(),
        target().uri(rules.directory() + source.name()),
        source.entry().size());
  }

  void finish(PendingStep step, Outcome outcome) {
    outcomes.accept(outcome);
    step.owner().finished(outcome.error() == null);
  }

  /** A source's copy is proven equal, so a move may delete it. */
  public void verified(Item source, Entry copy) {
    if (!guard.keepsSource(source)) {
      deletions.verified(source, copy);
    }
  }

  /** Writes a file that is none of the plan's. Its inputs do not count as done. */
  public Promise<TargetWriter.Produced> produce(
      Producer producer, Directory parent, String name, @Nullable Entry existing) {
    FileMeter meter = new FileMeter(destination.progress(), InputFiles.bytesOf(producer.inputs()));
    Item first = producer.inputs().get(0);
    TargetFile file =
        new TargetFile(
            destination,
            rules,
            new Item(name, first.entry(), first.store()),
            existing,
            parent.parentAccess(),
            null,
            meter,
            unverified -> {},
            new AtomicReference<>(existing));
    return Promise.start(
            () -> {
              makeReady(parent);
              return writer.produce(file, producer, Map.of());
            })
        .recover(
            target().uri(file.path()),
            reason -> {
              meter.reset();
              throw reason;
            })
        .map(
            produced -> {
              meter.reset();
              writer.verified(file.path());
              return produced;
            });
  }

  /** {@code exists} says that it need not be created, whatever was listed. */
  public Directory newDirectory(
      @Nullable Directory parent,
      String name,
      DirectoryAccess access,
      @Nullable Entry listed,
      boolean exists) {
    return new Directory(
        parent,
        name,
        rules.directory() + name,
        access,
        listed,
        exists || (parent == null && rootCreated.get()),
        this::release);
  }

  /** Creates the directory that the job goes to, where the target has such things. */
  void createRoot(Placement placement, @Nullable Item marker) throws StoreException {
    Entry listed = placement.existing();
    Directory root =
        newDirectory(
            null,
            "",
            DirectoryAccess.OPEN.enter(placement.access(), listed, target()),
            listed,
            listed != null);
    root.markedBy(marker);
    ensure(root);
    rootCreated.set(target().traits().realDirectories());
  }

  /** Call it before a file is written in the directory. */
  void makeReady(Directory directory) throws StoreException {
    directories.beforeStepIn(directory);
    ensure(directory);
  }

  /** Creates a directory and those above it, where the target has such things. */
  public void ensure(Directory directory) throws StoreException {
    if (target().traits().realDirectories()) {
      directory.ensure(this::create);
    }
  }

  private void makeDirectory(PendingStep step) {
    Directory directory = step.owner();
    String uri = target().uri(directory.path());
    try {
      directories.beforeStepIn(directory);
      if (!target().traits().realDirectories()) {
        create(directory);
      } else {
        Entry now = tasks().stat(target(), directory.path());
        if (now == null || !now.isDirectory()) {
          ensure(directory);
        }
      }
    } catch (StoreException | RuntimeException e) {
      destination.progress().foundFile(0);
      finish(
          step, Outcome.failure(directory.name(), "", uri, 0, StoreException.explaining(uri, e)));
      return;
    }
    directory.finished(true);
  }

  private void create(Directory directory) throws StoreException {
    writer.createDirectory(directory);
    if (guard.isNewDirectory(directory.name())) {
      outcomes.accept(
          Outcome.of(
              Action.DIRECTORY_CREATED, directory.name(), "", target().uri(directory.path()), 0));
    }
  }
}
