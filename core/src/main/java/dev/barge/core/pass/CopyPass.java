package dev.barge.core.pass;

import dev.barge.core.attributes.Preservation;
import dev.barge.core.delete.Deletions;
import dev.barge.core.execute.DirectoryAttributes;
import dev.barge.core.execute.DirectoryHooks;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.state.Sqlite;
import dev.barge.store.Attribute;
import dev.barge.store.StoreException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a copy, a mirror or a move: it walks, commits, deletes, cleans up and writes the
 * manifest.
 */
final class CopyPass implements AutoCloseable {
  private final ResolvedJob resolved;
  private final PassContext context;
  private final JobSpec job;
  private final OutcomeRecorder recorder;
  private final DirectoryHooks directories;
  private final Cleanup cleanup;
  private final WalkRunner walks;

  private CopyPass(ResolvedJob resolved) throws StoreException {
    this.resolved = resolved;
    this.context = resolved.context;
    this.job = context.job;
    this.recorder = new OutcomeRecorder(resolved);
    Set<Attribute> asked = RawCopies.preserved(job, resolved.placement);
    Preservation preservation =
        asked.isEmpty() || resolved.isAllMoved
            ? null
            : Preservation.admit(asked, resolved.placement, context.tasks, context::notice);
    this.directories =
        preservation == null
            ? DirectoryHooks.NONE
            : new DirectoryAttributes(
                resolved.destination,
                resolved.placement,
                preservation,
                job.dryRun(),
                recorder::record);
    this.cleanup = new Cleanup(resolved, recorder, directories);
    this.walks = new WalkRunner(resolved, recorder, preservation, directories, cleanup);
  }

  /** Returns why not all of it was even tried, if so. */
  @SuppressWarnings(
      "FutureReturnValueIgnored") // If SQLite cannot be loaded, opening the ledger says so.
  static @Nullable StoreException run(PassContext context) throws StoreException {
    context.tasks.lookUp(Sqlite::preload);
    try (ScopeSource scopeSource = context.features.scopeSource();
        CopyPass pass = new CopyPass(new ResolvedJob(context, scopeSource))) {
      return pass.run();
    }
  }

  private @Nullable StoreException run() throws StoreException {
    recorder.begin();
    cleanup.begin();
    if (job.kind() == JobSpec.Kind.MOVE) {
      resolved.skipped.tellWhatMoveLoses(resolved.whole);
    }
    if (resolved.isAllMoved) {
      resolved.announce(resolved.placement);
    }
    try (Deletions deletions = resolved.isAllMoved ? Deletions.NONE : copyAndCommit()) {
      return finish(deletions);
    } catch (StoreException e) {
      if (!recorder.isAccepted()) {
        throw e;
      }
      return recorder.isTreeWhole() && resolved.isStaging() ? context.end(e) : context.endEarly(e);
    } finally {
      context.tasks.queue().awaitIdle();
      resolved.locks.close();
      if (recorder.isAccepted()) {
        resolved.committer.tellOfUncommitted(context::notice);
      }
      cleanup.end();
    }
  }

  /**
   * Returns what is left to delete. A staged tree is first made whole and committed, and only then
   * are sources moved.
   */
  private Deletions copyAndCommit() throws StoreException {
    Placement placement = resolved.placement;
    if (!resolved.isStaging()) {
      return walks.copy(placement);
    }
    try (Deletions stale = walks.copy(placement)) {
      cleanup.removeLeftovers(placement, resolved.coverage.inTarget(placement));
      deleteAndFinishDirectories(stale);
    }
    if (context.summary().problems() > 0) {
      return Deletions.NONE;
    }
    recorder.treeIsWhole();
    resolved.committer.commit(resolved.destination, context.lister, !cleanup.isTidy());
    if (!resolved.movesSources()) {
      return Deletions.NONE;
    }
    context.progress.restart(true);
    return walks.copy(resolved.placeAgain());
  }

  private @Nullable StoreException finish(Deletions deletions) {
    Selection goneOver = resolved.coverage.inTarget(resolved.whole);
    try {
      // First, since a work file would keep its directory from being removed.
      cleanup.removeLeftovers(resolved.whole, goneOver);
      recorder.beforeDeleting();
      deleteAndFinishDirectories(deletions);
      context.releaseWorkers();
      recorder.allTried(goneOver);
      if (job.kind() == JobSpec.Kind.MIRROR) {
        resolved.committer.requireNoSurplus(context.summary().onlyInTarget());
      }
      Stores.Lookup manifest = resolved.auxiliary.manifest();
      if (context.summary().problems() > 0) {
        if (manifest != null) {
          context.notice("No manifest was written, since the tree is not finished.");
        }
        return context.end(null);
      }
      if (manifest != null && !job.dryRun()) {
        new ClosingManifest(resolved).write(manifest, !context.features.transformsTree());
      }
      recorder.endedWell();
      return context.end(null);
    } catch (StoreException e) {
      return context.end(e);
    }
  }

  /** Deleting and unlocking change the times of the target's directories, so they come first. */
  private void deleteAndFinishDirectories(Deletions deletions) throws StoreException {
    try {
      deletions.finish(recorder.failed());
    } finally {
      context.tasks.await();
      resolved.locks.close();
      directories.finish();
    }
    deletions.removeSourceDirectories(recorder.failed());
  }

  @Override
  public void close() {
    walks.close();
    directories.close();
  }
}
