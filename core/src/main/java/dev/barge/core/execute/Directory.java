package dev.barge.core.execute;

import dev.barge.core.attributes.DirectoryAccess;
import dev.barge.core.list.Item;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A target directory while work in it is pending. It is created when first needed, and holds back
 * its commit markers until all the data below it has arrived.
 */
public final class Directory {
  private final @Nullable Directory parent;
  private final String name;
  private final String path;
  private final DirectoryAccess access;
  private final Consumer<List<PendingStep>> release;
  private final Object creation = new Object();
  private final @Nullable Entry existing;
  private volatile boolean exists;
  private volatile boolean prepared;
  private volatile @Nullable Item source;
  private volatile @Nullable Item marker;

  /** Starts at one, for the walk, which may add more work until it leaves the directory. */
  private int pending = 1;

  private boolean failed;

  /** Success markers here, and subdirectories, that have nothing left to wait for but deletions. */
  private int parked;

  /** Whether the parent counts this directory as parked, and no longer as pending. */
  private boolean parkedInParent;

  private boolean staleFilesStay;
  private final List<PendingStep.Transfer> commitLogs = new ArrayList<>(0);
  private final List<PendingStep.Transfer> successMarkers = new ArrayList<>(0);

  /**
   * Describes a directory.
   *
   * @param existing the target's, as it was listed
   * @param release runs steps that were held back
   */
  Directory(
      @Nullable Directory parent,
      String name,
      String path,
      DirectoryAccess access,
      @Nullable Entry existing,
      boolean exists,
      Consumer<List<PendingStep>> release) {
    this.parent = parent;
    this.name = name;
    this.path = path;
    this.access = access;
    this.existing = existing;
    this.exists = exists;
    this.release = release;
    if (parent != null) {
      parent.expect();
    }
  }

  public String name() {
    return name;
  }

  public String path() {
    return path;
  }

  public @Nullable Access access() {
    return access.access();
  }

  /** The object that stands for this directory in a source bucket, and may record its mode. */
  public @Nullable Item marker() {
    return marker;
  }

  /** The target's directory as it was listed, if it was. */
  public @Nullable Entry existing() {
    return existing;
  }

  /** The source's directory that this one is a copy of, if there is one. */
  public @Nullable Item source() {
    return source;
  }

  public void standsFor(Item item) {
    source = item;
  }

  public void markedBy(@Nullable Item object) {
    marker = object;
  }

  public boolean exists() {
    return exists;
  }

  /** What shields this directory's files in the source and not in the target. Null if nothing. */
  public @Nullable Access parentAccess() {
    return access.parentAccess();
  }

  /** Creates this directory and those above it, unless that is done. */
  public void ensure(StoreConsumer<Directory> creator) throws StoreException {
    if (exists) {
      return;
    }
    if (parent != null) {
      parent.ensure(creator);
    }
    synchronized (creation) {
      if (!exists) {
        creator.accept(this);
        exists = true;
      }
    }
  }

  /** Has this directory and those above it prepared for changes, each once. */
  public void prepare(StoreConsumer<Directory> preparer) throws StoreException {
    if (prepared) {
      return;
    }
    if (parent != null) {
      parent.prepare(preparer);
    }
    synchronized (creation) {
      if (!prepared) {
        preparer.accept(this);
        prepared = true;
      }
    }
  }

  public synchronized void expect() {
    pending++;
  }

  public synchronized void holdCommitLog(PendingStep.Transfer step) {
    commitLogs.add(step);
  }

  public synchronized void holdSuccessMarker(PendingStep.Transfer step) {
    successMarkers.add(step);
  }

  public synchronized boolean hasSuccessMarker() {
    return !successMarkers.isEmpty();
  }

  /**
   * Holds its success marker, and those above it, until {@link #deletionsEnded}. Commit logs go
   * first, since the old ones still name the stale files.
   */
  public synchronized void awaitDeletions() {
    parked++;
  }

  public void deletionsEnded(boolean allGone) {
    synchronized (this) {
      staleFilesStay = !allGone;
    }
    advance(/* succeeded= */ true, 0, -1);
  }

  /** Has its commit markers withheld, since data in it failed outside the plan. */
  public synchronized void markFailed() {
    failed = true;
  }

  /** Reports the end of a step or of the walk's visit. */
  public void finished(boolean succeeded) {
    advance(succeeded, -1, 0);
  }

  private void advance(boolean succeeded, int pendingChange, int parkedChange) {
    List<PendingStep> next;
    boolean whole;
    boolean wasParked;
    boolean isParked;
    synchronized (this) {
      failed |= !succeeded;
      pending += pendingChange;
      parked += parkedChange;
      if (pending > 0) {
        return;
      }
      whole = !failed;
      next = takeDueMarkers();
      pending = next.size();
      wasParked = parkedInParent;
      isParked = parked > 0;
      parkedInParent |= isParked && next.isEmpty();
    }
    if (!next.isEmpty()) {
      release.accept(next);
    } else if (parent != null && !wasParked) {
      parent.advance(whole, -1, isParked ? 1 : 0);
    } else if (parent != null && !isParked) {
      parent.advance(whole, 0, -1);
    }
  }

  /** One that is withheld fails at once, so that this keeps the deletions out of its directory. */
  private List<PendingStep> takeDueMarkers() {
    List<PendingStep> due = new ArrayList<>(0);
    boolean logsDone = commitLogs.isEmpty();
    if (logsDone && !failed && parked > 0) {
      return due;
    }
    List<PendingStep.Transfer> held = logsDone ? successMarkers : commitLogs;
    for (PendingStep.Transfer step : held) {
      due.add(
          logsDone && staleFilesStay
              ? withheld(step, "stale files in or below its directory were not deleted")
              : failed ? withheld(step, "not all the data that it stands for was copied") : step);
    }
    held.clear();
    return due;
  }

  private PendingStep withheld(PendingStep.Transfer step, String cause) {
    StoreException reason =
        StoreException.failed(
            step.step().match().source().uri(),
            "withheld, since " + cause + ". Run again once that is mended.");
    return step.failing(reason);
  }
}
