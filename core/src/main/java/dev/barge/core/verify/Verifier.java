package dev.barge.core.verify;

import dev.barge.core.attributes.ObjectProperties;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.manifest.Expected;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.TargetView;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transfer.ContentType;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Walks the expectations and the target side by side, and compares contents on the workers. It uses
 * no ledger.
 */
public final class Verifier {
  /** With this many on record, a job by snapshots compares everything anyway. */
  private static final int MAX_AMISS_TO_NOTE = 100_001;

  private final TaskGroup tasks;
  private final Store store;
  private final String directory;
  private final Coverage coverage;
  private final Options options;
  private final Progress progress;
  private final TargetNotes notes;
  private final Consumer<Outcome> outcomes;
  private final Sampler sampler;
  private @Nullable Item unlisted;
  private int amiss;

  /**
   * How to verify.
   *
   * @param shareToRead of the files, those that are read whatever checksums are stored
   * @param sampled whether the others must not be read
   */
  public record Options(
      double shareToRead, boolean sampled, boolean allowExtra, ContentType contentType) {}

  public Verifier(
      TaskGroup tasks,
      Placement placement,
      Coverage coverage,
      Options options,
      Progress progress,
      TargetNotes notes,
      Consumer<Outcome> outcomes) {
    this.tasks = tasks;
    this.store = placement.target();
    this.directory = placement.directory();
    this.coverage = coverage;
    this.options = options;
    this.progress = progress;
    this.notes = notes;
    this.outcomes = outcomes;
    this.sampler = new Sampler(options.shareToRead());
  }

  /** Returns when every comparison is queued. */
  public void run(Expected.Sequence expectations, Lookahead targetItems) throws StoreException {
    TargetView target = new TargetView(targetItems, this::pass);
    for (Expected expected = expectations.next();
        expected != null;
        expected = expectations.next()) {
      if (tasks.retrier().isCancelled()) {
        throw Threads.cancelled();
      }
      check(expected, target);
    }
    progress.sourceListed();
    target.drain();
  }

  private void check(Expected expected, TargetView target) throws StoreException {
    String name = expected.name();
    if (expected.isNothing()) {
      target.passUnknown(name);
      return;
    }
    String problem = expected.source() == null ? null : expected.source().entry().problem();
    if (problem != null) {
      target.passUnknown(name);
      progress.foundFile(0);
      fail(expected, new StoreException(StoreException.Kind.FAILED, expected.uri(), problem));
      return;
    }
    boolean isDirectory = expected.source() != null && expected.source().entry().isDirectory();
    Entry copy = isDirectory ? target.directory(name) : target.at(name);
    if (isDirectory && copy != null) {
      return;
    }
    progress.foundFile(expected.size());
    if (copy == null && unlisted != null && name.startsWith(unlisted.name())) {
      fail(
          expected,
          new StoreException(StoreException.Kind.FAILED, unlisted.uri(), "cannot be listed."));
    } else if (store.traits().listsLate()
        && !isDirectory
        && (copy == null || copy.size() != expected.size())) {
      tasks.scheduler().submit(() -> lookAgain(expected));
    } else {
      checkCopy(expected, copy);
    }
  }

  private void lookAgain(Expected expected) {
    try {
      checkCopy(expected, tasks.statFile(store, directory + expected.name()));
    } catch (StoreException | RuntimeException e) {
      fail(expected, StoreException.explaining(expected.uri(), e));
    }
  }

  private void checkCopy(Expected expected, @Nullable Entry copy) throws StoreException {
    String name = expected.name();
    if (copy == null) {
      noteAmiss(name);
      finish(outcome(Action.MISSING, expected));
    } else if (!copy.isFile() || copy.size() != expected.size()) {
      if (copy.isFile()) {
        notes.foundDifferent(copy);
      } else {
        noteAmiss(name);
      }
      finish(outcome(Action.DIFFERENT, expected));
    } else {
      Comparison.Rigor rigor =
          sampler.picksNext()
              ? Comparison.Rigor.READING
              : options.sampled() ? Comparison.Rigor.NO_READING : Comparison.Rigor.USUAL;
      tasks.scheduler().submit(() -> compare(expected, copy, rigor));
    }
  }

  private void compare(Expected expected, Entry copy, Comparison.Rigor rigor) {
    Consumer<Exception> onFailure =
        failure -> fail(expected, StoreException.explaining(store.uri(copy.path()), failure));
    Comparison comparison =
        new Comparison(tasks, rigor, verdict -> judgeWithProperties(expected, copy, verdict));
    Comparison.Side target =
        new Comparison.Side(
            store,
            copy,
            failure -> {
              if (failure instanceof StoreException e && e.kind() == StoreException.Kind.LOST) {
                judge(expected, copy, new Comparison.Verdict(Verification.READ_BACK, null));
              } else {
                onFailure.accept(failure);
              }
            });
    Item source = expected.source();
    if (source != null) {
      comparison.ofFiles(new Comparison.Side(source.store(), source.entry(), onFailure), target);
    } else {
      comparison.withChecksum(Objects.requireNonNull(expected.checksum()), target);
    }
  }

  private void judgeWithProperties(Expected expected, Entry copy, Comparison.Verdict verdict) {
    Item source = expected.source();
    Item found = Item.unnamed(store, copy);
    try {
      boolean differs =
          source != null
              && (verdict.isEqual() || verdict.how() == Verification.NONE)
              && (ObjectProperties.differ(tasks, source, found, verdict, options.contentType())
                  || FileKeys.differ(tasks, source, found));
      judge(
          expected, copy, differs ? new Comparison.Verdict(Verification.METADATA, null) : verdict);
    } catch (StoreException | RuntimeException e) {
      fail(expected, StoreException.explaining(expected.uri(), e));
    }
  }

  private void judge(Expected expected, Entry copy, Comparison.Verdict verdict) {
    Action action =
        verdict.isEqual()
            ? Action.MATCHED
            : verdict.how() == Verification.NONE ? Action.UNCHECKED : Action.DIFFERENT;
    try {
      if (action == Action.DIFFERENT) {
        notes.foundDifferent(copy);
      }
      finish(outcome(action, expected).verified(verdict.how(), verdict.checksum()));
    } catch (StoreException e) {
      fail(expected, e);
    }
  }

  private synchronized void noteAmiss(String name) throws StoreException {
    if (amiss < MAX_AMISS_TO_NOTE) {
      amiss++;
      notes.foundAmiss(directory + name);
    }
  }

  private void pass(Item item) throws StoreException {
    if (TargetView.isUnlisted(item)) {
      unlisted = item;
      if (coverage.sparesInTarget(item)) {
        return;
      }
      progress.targetDirectoryUnlisted();
      outcomes.accept(
          Outcome.failure(
              item.name(),
              "",
              item.uri(),
              0,
              new StoreException(
                  StoreException.Kind.FAILED,
                  item.uri(),
                  Objects.requireNonNull(item.entry().problem()))));
    } else if (coverage.coversInTarget(item)
        && !item.entry().isDirectory()
        && !item.isFolderMarker()) {
      if (options.allowExtra()) {
        progress.foundOnlyInTarget();
      } else {
        noteAmiss(item.name());
        outcomes.accept(Outcome.of(Action.EXTRA, item.name(), "", item.uri(), item.entry().size()));
      }
    }
  }

  private Outcome outcome(Action action, Expected expected) {
    return Outcome.of(
        action,
        expected.name(),
        expected.uri(),
        store.uri(directory + expected.name()),
        expected.size());
  }

  private void fail(Expected expected, StoreException reason) {
    finish(
        Outcome.failure(
            expected.name(),
            expected.uri(),
            store.uri(directory + expected.name()),
            expected.size(),
            reason));
  }

  private void finish(Outcome outcome) {
    progress.done(outcome.size());
    outcomes.accept(outcome);
  }
}
