package dev.barge.core.pass;

import dev.barge.core.backup.Backups;
import dev.barge.core.delete.OverlapProbe;
import dev.barge.core.match.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Ledger;
import dev.barge.core.write.Leftovers;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Keeps track of where a job and those before it may have left work files, and removes them. */
final class Cleanup {
  private final CopySetup setup;
  private final PassContext context;
  private final Ledger ledger;
  private final Store target;
  private final OutcomeRecorder books;
  private final Preserver preserver;

  /** Where there may be work files that this job has not yet removed. */
  private final Set<Ledger.Area> unswept = new LinkedHashSet<>();

  private boolean probeLeft;

  /** Make it before this job's own areas go on record. */
  Cleanup(CopySetup setup, OutcomeRecorder books, Preserver preserver) {
    this.setup = setup;
    this.context = setup.context();
    this.ledger = setup.ledger();
    this.target = setup.placement().target();
    this.books = books;
    this.preserver = preserver;
    unswept.addAll(ledger.areas());
    if (ledger.mayHaveLeftovers()) {
      unswept.addAll(areas());
    }
  }

  /** Where this job's work files will be. */
  List<Ledger.Area> areas() {
    if (!target.traits().realDirectories()) {
      return List.of();
    }
    List<Ledger.Area> areas = new ArrayList<>();
    areas.add(new Ledger.Area(setup.placement().directory(), false));
    for (String directory : setup.placement().directoryCopies()) {
      areas.add(new Ledger.Area(directory, true));
    }
    String backupDirectory = setup.sideFiles().backupDirectory();
    if (backupDirectory != null) {
      areas.add(new Ledger.Area(backupDirectory, true));
    }
    return areas;
  }

  /** Proves that the sides do not overlap, which may take a work file. */
  void probeForOverlap(Placement placement) throws StoreException {
    // It stays so if the probe fails, since a write that got no reply may have been done.
    probeLeft = true;
    probeLeft =
        !new OverlapProbe(
                setup.destination(),
                placement,
                directory -> {
                  preserver.beforeChangeIn(directory);
                  ledger.workIn(List.of(new Ledger.Area(directory, false)));
                },
                context::notice)
            .run();
  }

  /** An upload that this job went over and did not go on with has lost its source. */
  void removeLeftovers(Placement placement, Selection goneOver) throws StoreException {
    if (context.job.dryRun()) {
      return;
    }
    unswept.addAll(context.takeUntidyAreas(target));
    setup.locks().removeLeftovers();
    if (!unswept.isEmpty() || !ledger.uploads().all().isEmpty()) {
      preserver.beforeChangeAnywhere();
    }
    Leftovers leftovers = new Leftovers(setup.destination(), context.lister);
    try {
      leftovers.removeUploads(path -> isStale(path, placement.directory(), goneOver));
      leftovers.removeWorkFiles(List.copyOf(unswept));
      unswept.clear();
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.CANCELLED) {
        throw e;
      }
      context.notice("What an earlier run left unfinished could not be removed: " + e.getMessage());
    }
  }

  private boolean isStale(String upload, String directory, Selection goneOver) {
    Backups backups = setup.backups();
    if (backups != null && backups.holds(upload)) {
      return true;
    }
    if (!upload.startsWith(directory) || setup.omissions().hasUploadTo(upload)) {
      return false;
    }
    String name = upload.substring(directory.length());
    return !ledger.hasFailedOn(name) && goneOver.selects(name);
  }

  boolean isTidy() {
    return unswept.isEmpty() && !probeLeft && !books.hasLostTouch();
  }

  /** Spares the next job its sweep, if nothing can have been left. No step may be running. */
  void end() {
    unswept.addAll(context.takeUntidyAreas(target));
    // A request that was given up on may still create its work file.
    if (isTidy() && !context.tasks.retrier().isCancelled()) {
      ledger.forgetAreas();
    }
  }
}
