package dev.barge.core.pass;

import dev.barge.core.delete.OverlapProbe;
import dev.barge.core.execute.DirectoryHooks;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Journal;
import dev.barge.core.write.Leftovers;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Keeps track of where a pass and those before it may have left work files and uploads, and removes
 * them.
 */
final class Cleanup {
  private final ResolvedJob resolved;
  private final PassContext context;
  private final SessionState state;
  private final Journal journal;
  private final Store target;
  private final OutcomeRecorder recorder;
  private final DirectoryHooks directories;
  private boolean probeLeft;

  Cleanup(ResolvedJob resolved, OutcomeRecorder recorder, DirectoryHooks directories)
      throws StoreException {
    this.resolved = resolved;
    this.context = resolved.context;
    this.state = context.state();
    this.journal = resolved.ledger.journal();
    this.target = resolved.placement.target();
    this.recorder = recorder;
    this.directories = directories;
  }

  /** Records where the pass's work files will be. */
  void begin() {
    List<Journal.Area> areas = new ArrayList<>();
    if (target.traits().realDirectories()) {
      areas.add(new Journal.Area(resolved.placement.directory(), false));
      resolved
          .placement
          .directoryCopies()
          .forEach(directory -> areas.add(new Journal.Area(directory, true)));
      Optional.ofNullable(resolved.auxiliary.backupDirectory())
          .ifPresent(directory -> areas.add(new Journal.Area(directory, true)));
    }
    if (journal.has(Journal.UNTIDY, "")) {
      state.areasToClean.addAll(areas);
    }
    state.unaccounted.incrementAndGet();
    journal.workIn(areas);
  }

  /** Proves that the sides do not overlap, which may take a work file. */
  void probeForOverlap(Placement placement) throws StoreException {
    if (context.job.dryRun()) {
      // The probe would be written and deleted.
      context.progress.requested(0, target.traits().isRemote() ? 2 : 0);
      return;
    }
    Consumer<String> beforeWritingIn =
        directory -> {
          directories.beforeChangeIn(directory);
          journal.workIn(List.of(new Journal.Area(directory, false)));
        };
    // It stays so if the probe fails, since a write that got no reply may have been done.
    probeLeft = true;
    probeLeft =
        !new OverlapProbe(resolved.destination, placement, beforeWritingIn, context::notice).run();
  }

  /** An upload that this pass went over and did not go on with has lost its source. */
  void removeLeftovers(Placement placement, Selection goneOver) throws StoreException {
    if (context.job.dryRun()) {
      return;
    }
    state.areasToClean.addAll(context.takeUntidyAreas(target));
    // Another pass's work files and locks look just like a dead one's.
    boolean alone = context.session.ranges.isAlone(context.tasks);
    if (alone) {
      resolved.locks.removeLeftovers();
    }
    if (!state.areasToClean.isEmpty() || !journal.uploads().all().isEmpty()) {
      directories.beforeChangeAnywhere();
    }
    Leftovers leftovers = new Leftovers(resolved.destination, context.lister);
    try {
      leftovers.removeUploads(path -> isStale(path, placement.directory(), goneOver));
      if (alone) {
        leftovers.removeWorkFiles(List.copyOf(state.areasToClean));
        state.areasToClean.clear();
      }
    } catch (StoreException e) {
      if (e.isCancelled()) {
        throw e;
      }
      context.notice("What an earlier run left unfinished could not be removed: " + e.getMessage());
    }
  }

  private boolean isStale(String upload, String directory, Selection goneOver) {
    if (resolved.backups != null && resolved.backups.holds(upload)) {
      return true;
    }
    if (!upload.startsWith(directory) || resolved.skipped.hasUploadTo(upload)) {
      return false;
    }
    String name = upload.substring(directory.length());
    return !resolved.ledger.failures().cover(name) && goneOver.selects(name);
  }

  boolean isTidy() {
    return state.areasToClean.isEmpty() && !probeLeft && !recorder.hasLostTouch();
  }

  /** No step may be running. */
  void end() {
    state.areasToClean.addAll(context.takeUntidyAreas(target));
    // A request that was given up on may still create its work file.
    if (!isTidy() || context.tasks.isCancelled()) {
      state.areasToClean.addAll(journal.areas());
    }
    state.unaccounted.decrementAndGet();
  }
}
