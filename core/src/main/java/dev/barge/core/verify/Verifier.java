package dev.barge.core.verify;

import dev.barge.core.attributes.ObjectProperties;
import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.compare.Verdict;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.manifest.ManifestRow;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.FileMatch;
import dev.barge.core.plan.Step;
import dev.barge.core.plan.StepExecutor;
import dev.barge.core.plan.VerifyPolicy;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.write.Transform;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Carries out the plan of a verification. It compares contents on the workers, and writes to
 * neither side.
 */
public final class Verifier implements StepExecutor {
  /** With this many on record, a job by snapshots compares everything anyway. */
  private static final int MAX_MISMATCHES_TO_NOTE = 100_001;

  private final TaskGroup tasks;
  private final Store store;
  private final String directory;
  private final JobSpec.Checking options;
  private final boolean byManifest;
  private final Progress progress;
  private final TargetNotes notes;
  private final Consumer<Outcome> outcomes;
  private final Sampler sampler;
  private int mismatches;

  public Verifier(
      TaskGroup tasks,
      Placement placement,
      JobSpec.Checking options,
      Progress progress,
      TargetNotes notes,
      Consumer<Outcome> outcomes) {
    this.tasks = tasks;
    this.store = placement.target();
    this.directory = placement.directory();
    this.byManifest = placement.sources().isEmpty();
    this.options = options;
    this.progress = progress;
    this.notes = notes;
    this.outcomes = outcomes;
    this.sampler = new Sampler(options.shareToRead());
  }

  @Override
  public void accept(Step step) throws StoreException {
    tasks.requireGoingOn();
    if (step instanceof Step.OnFile file) {
      progress.foundFile(file.match().source().entry().size());
    } else if (step instanceof Step.Missing || step instanceof Step.Fail) {
      progress.foundFile(((Step.OnItem) step).item().entry().size());
    }
    if (step instanceof Step.Verify verify
        && !(VerifyPolicy.bySize(verify.match()) instanceof Step.Verify)) {
      tasks.submit(() -> lookAgain(verify.match()));
    } else {
      carryOut(step);
    }
  }

  private void lookAgain(FileMatch match) {
    try {
      FileMatch now =
          match.over(tasks.statFile(store, directory + match.source().name()), false, false);
      Step step = VerifyPolicy.bySize(now);
      if (step instanceof Step.Verify) {
        verify(now, nextRigor());
      } else {
        carryOut(step);
      }
    } catch (StoreException | RuntimeException e) {
      fail(match.source(), e);
    }
  }

  private void carryOut(Step step) throws StoreException {
    if (step instanceof Step.Verify verify) {
      CompareMode mode = nextRigor();
      tasks.submit(() -> verify(verify.match(), mode));
    } else if (step instanceof Step.Different different) {
      Entry copy = Objects.requireNonNull(different.match().target());
      if (copy.isFile()) {
        notes.foundDifferent(copy);
      } else {
        noteMismatch(step.name());
      }
      finish(outcome(Action.DIFFERENT, different.match().source()));
    } else if (step instanceof Step.Missing missing) {
      noteMismatch(step.name());
      finish(outcome(Action.MISSING, missing.item()));
    } else if (step instanceof Step.Fail failing) {
      fail(failing.item(), failing.reason());
    } else if (step instanceof Step.Extra extra) {
      noteMismatch(step.name());
      outcomes.accept(
          Outcome.of(
              Action.EXTRA, step.name(), "", extra.item().uri(), extra.item().entry().size()));
    } else if (step instanceof Step.Leave leave && leave.item().isLeaf()) {
      progress.foundOnlyInTarget();
    } else if (step instanceof Step.Unlisted unlisted) {
      Item item = unlisted.item();
      progress.targetDirectoryUnlisted();
      outcomes.accept(Outcome.failure(item.name(), "", item.uri(), 0, item.failure()));
    }
  }

  private synchronized CompareMode nextRigor() {
    return sampler.picksNext()
        ? CompareMode.READING
        : options.sampled() ? CompareMode.NO_READING : CompareMode.USUAL;
  }

  private void verify(FileMatch match, CompareMode mode) {
    Promise.start(() -> compare(match, mode))
        .whenDone(this::finish, failure -> fail(match.source(), failure));
  }

  private Promise<Outcome> compare(FileMatch match, CompareMode mode) {
    Item source = match.source();
    Entry copy = Objects.requireNonNull(match.target());
    Transform transform = match.transform();
    Promise<Verdict> compared;
    if (transform == null) {
      compared = compareBytes(source, copy, mode);
    } else if (mode == CompareMode.NO_READING) {
      compared = Promise.of(new Verdict(Verification.NONE, false));
    } else {
      compared = transform.compare(tasks, source, Item.unnamed(store, copy));
    }
    return compared.map(
        verdict -> {
          Action action =
              verdict.isEqual()
                  ? Action.MATCHED
                  : verdict.how() == Verification.NONE ? Action.UNCHECKED : Action.DIFFERENT;
          if (action == Action.DIFFERENT) {
            notes.foundDifferent(copy);
          }
          return outcome(action, source).verified(verdict.how(), verdict.checksum());
        });
  }

  private Promise<Verdict> compareBytes(Item source, Entry copy, CompareMode mode) {
    Comparison comparison = new Comparison(tasks, mode, store, copy);
    Item found = Item.unnamed(store, copy);
    return (byManifest ? comparison.with(ManifestRow.checksumOf(source)) : comparison.with(source))
        .recover(
            found.uri(),
            reason ->
                comparison.failedOnCopy() && reason.kind() == StoreException.Kind.LOST
                    ? Promise.of(new Verdict(Verification.READ_BACK, false))
                    : Promise.failed(reason))
        .map(
            verdict ->
                !byManifest
                        && (verdict.isEqual() || verdict.how() == Verification.NONE)
                        && (ObjectProperties.differ(
                                tasks, source, found, verdict, options.contentType())
                            || FileKeys.differ(tasks, source, found))
                    ? new Verdict(Verification.METADATA, false)
                    : verdict);
  }

  private synchronized void noteMismatch(String name) throws StoreException {
    if (mismatches < MAX_MISMATCHES_TO_NOTE) {
      mismatches++;
      notes.foundNameMismatch(directory + name);
    }
  }

  private Outcome outcome(Action action, Item source) {
    return Outcome.of(
        action,
        source.name(),
        byManifest ? "" : source.uri(),
        store.uri(directory + source.name()),
        source.entry().size());
  }

  private void fail(Item source, Exception failure) {
    Outcome about = outcome(Action.FAILED, source);
    finish(
        Outcome.failure(
            about.name(),
            about.source(),
            about.target(),
            about.size(),
            StoreException.explaining(about.subject(), failure)));
  }

  private void finish(Outcome outcome) {
    progress.done(outcome.size());
    outcomes.accept(outcome);
  }
}
