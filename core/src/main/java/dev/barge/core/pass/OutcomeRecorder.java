package dev.barge.core.pass;

import dev.barge.core.delete.FailedDirectories;
import dev.barge.core.delete.MirrorGuard;
import dev.barge.core.execute.Committer;
import dev.barge.core.execute.Sender;
import dev.barge.core.job.JobSpec;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import org.jspecify.annotations.Nullable;

/**
 * Reports the outcomes of a pass that writes, and keeps in the journal what a later one must know
 * of how far it came. Workers call {@link #record} and {@link #recordDeletion}.
 */
final class OutcomeRecorder {
  private final ResolvedJob resolved;
  private final PassContext context;
  private final JobSpec job;
  private final Ledger ledger;
  private final Journal journal;
  private final ScopeSource scopeSource;
  private final Unfinished unfinished;
  private final FailedDirectories failed = new FailedDirectories(Features.COMMIT_ORDER);
  private @Nullable MovedSources moved;
  private boolean accepted;
  private volatile boolean treeWhole;
  private boolean wroteWholeTree;
  private volatile boolean lostTouch;

  OutcomeRecorder(ResolvedJob resolved) {
    this.resolved = resolved;
    this.context = resolved.context;
    this.job = context.job;
    this.ledger = resolved.ledger;
    this.journal = ledger.journal();
    this.scopeSource = resolved.scopeSource;
    this.unfinished = new Unfinished(journal, job.filter());
  }

  /** Records what a later run needs if this one is killed. */
  void begin() throws StoreException {
    Store target = resolved.placement.target();
    journal.putSoon(Journal.TARGET_URI, "", target.uri(resolved.placement.directory()));
    journal.putSoon(Journal.TARGET_IDENTITY, "", target.identity());
    for (String path : resolved.auxiliary.pathsIn(target)) {
      resolved.notes.addOwn(path);
    }
  }

  /** From here on, a failure is no refusal. */
  void accept(Placement placement) throws StoreException {
    if (!accepted) {
      countScopedPass(1);
    }
    accepted = true;
    scopeSource.begin(journal, context.features.transformsTree());
    if (resolved.movesSources()) {
      moved = new MovedSources(journal, resolved.preflight.sources(), placement);
    }
    if (scopeSource.completesJob()) {
      unfinished.beginJob();
    }
  }

  private void countScopedPass(int change) {
    if (!context.scope.isAll()) {
      unfinished.countScopedPass(change);
    }
  }

  boolean isAccepted() {
    return accepted;
  }

  /** The walk so far does not count. No step may be running. */
  void startOver() {
    failed.clear();
    ledger.failures().startOver();
    context.progress.restart(!job.dryRun() && job.existing() != Existing.OVERWRITE);
  }

  /** This pass has made a staged tree whole, and so has reported every file once. */
  void treeIsWhole() {
    Summary summary = context.summary();
    wroteWholeTree = summary.skipped() + summary.updated() + summary.bytesResumed() == 0;
    treeWhole = true;
  }

  /** Whether none of that tree is an earlier run's work. */
  boolean wroteWholeTree() {
    return wroteWholeTree;
  }

  boolean isTreeWhole() {
    return treeWhole;
  }

  /** Whether a file failed since a store stopped answering, or a login expired. */
  boolean hasLostTouch() {
    return lostTouch;
  }

  FailedDirectories failed() {
    return failed;
  }

  void record(Outcome outcome) {
    if (treeWhole && outcome.action() == Action.SKIPPED) {
      context.progress.record(outcome);
    } else if (!context.record(resolved.committer.asCommitted(outcome))) {
      return;
    }
    scopeSource.saw(outcome);
    StoreException error = outcome.error();
    if (error != null) {
      failed.add(outcome.name());
      ledger.failures().add(outcome.name());
      if (error.isOutage() || error.isExpiry()) {
        lostTouch = true;
      }
    } else if (outcome.action() == Action.DELETED && outcome.source().isEmpty()) {
      ledger.index().forget(outcome.name());
    } else if (moved != null && outcome.verification() != Verification.NONE) {
      moved.copied(outcome.source());
    }
  }

  /**
   * What leaves a staged tree was never in the target, and what the sender took away is already
   * counted.
   */
  void recordDeletion(Outcome outcome, Sender sender) {
    if (outcome.error() != null || !(resolved.isStaging() || sender.hasReported(outcome))) {
      record(outcome);
    } else if (outcome.action() == Action.DELETED) {
      context.progress.goneFromTarget();
      ledger.index().forget(outcome.name());
    }
  }

  /** Every copy has ended, and a move is about to remove the directories that it emptied. */
  void beforeDeleting() {
    if (moved != null) {
      moved.allTried(failed);
    }
  }

  /** Every one of these names has been copied or deleted, or is on record as failed. */
  void allTried(Selection goneOver) {
    ledger.failures().forgetEarlier(goneOver::selects);
    if (accepted) {
      countScopedPass(-1);
    }
    if (resolved.isStaging() || !scopeSource.completesJob()) {
      return;
    }
    // Nothing is deleted from such a tree, so it may hold more than the source.
    if (!resolved.committer.wasCommittedEarlier()) {
      scopeSource.allTried();
    }
    resolved.whole.directoryCopies().forEach(resolved.notes::forgetNameMismatchesBelow);
    unfinished.forget();
  }

  /** After a pass over all names, the sources and the target are like any others. */
  void endedWell() {
    if (context.scope.isAll()) {
      context.session.recentLoss = new MirrorGuard.Loss();
      MovedSources.forget(journal);
      journal.forget(Committer.COMMITTING, "");
    }
  }
}
