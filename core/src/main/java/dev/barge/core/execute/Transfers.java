package dev.barge.core.execute;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.attributes.Preservation;
import dev.barge.core.backup.Backups;
import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.plan.Planner;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.core.transform.StandardInput;
import dev.barge.core.write.Destination;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.CoarseClock;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The embedded engine: runs a plan's steps on this machine's workers.
 *
 * @param verified is given each source whose copy is proven equal, with that copy
 */
public record Transfers(
    Destination destination,
    Policy policy,
    Ledger ledger,
    TargetNotes notes,
    @Nullable Backups backups,
    @Nullable Preserving preserving,
    Shortcuts shortcuts,
    Consumer<Outcome> outcomes,
    BiConsumer<Item, Entry> verified,
    Consumer<String> notices,
    Shaping shaping)
    implements Planner.Sink {

  /**
   * What the job wants of each file.
   *
   * @param sealed the target was published whole, and no file may be added to it or replaced
   * @param targetUnseen a name that seems free may be taken, since the job may not look
   */
  public record Policy(
      Existing existing,
      boolean dryRun,
      boolean movesSources,
      boolean sealed,
      OnConflict onConflict,
      boolean trustsChecksums,
      ContentType contentType,
      boolean targetUnseen) {
    /** A stored checksum says nothing of damage on the disk, and a move leaves no other copy. */
    public boolean readsEarlierCopies() {
      return movesSources && !trustsChecksums && !dryRun;
    }
  }

  /** What becomes of a file that differs, and may be the only copy of something. */
  public enum OnConflict {
    FAIL,
    /** As a mirror does: a copy that was edited is replaced, and one that was moved is not. */
    REPLACE_EDITED,
    REPLACE
  }

  /** What a job that preserves attributes works with. */
  public record Preserving(Preservation preservation, DirectoryAttributes directories) {}

  /** The same, for a job that gives files other names or other bytes. */
  public Transfers shapedBy(
      Shaping rules, Consumer<Outcome> newOutcomes, BiConsumer<Item, Entry> newVerified) {
    return new Transfers(
        destination,
        policy,
        ledger,
        notes,
        backups,
        preserving,
        shortcuts,
        newOutcomes,
        newVerified,
        notices,
        rules);
  }

  public FileIndex files() {
    return ledger.files();
  }

  public MovedFiles moved() {
    return new MovedFiles(ledger, notes);
  }

  boolean preserves(Attribute attribute) {
    return preserving != null && preserving.preservation().asked().contains(attribute);
  }

  /** Records a verified copy. */
  void remember(Step.CopyFile step, IndexRow known) throws StoreException {
    files().put(step.source().name(), known);
    if (step.known() != null && !step.known().targetVersion().equals(known.targetVersion())) {
      // With the old row, a run after a kill would take the new copy for someone else's.
      ledger.commit();
    }
    if (!policy.movesSources() && !policy.dryRun()) {
      notes.hasSource(step.path());
    }
  }

  /** Whether the source may change unseen after it is read. A move leaves such a file. */
  IndexRow.Status statusOf(Step.CopyFile step) throws StoreException {
    Item source = step.source();
    if (!tasks().isBeingWritten(source.store(), source.entry(), step.plannedNanos())) {
      return IndexRow.Status.CURRENT;
    }
    if (policy.movesSources()) {
      throw StoreException.beingWritten(source.uri());
    }
    return IndexRow.Status.DOUBTFUL;
  }

  private TaskGroup tasks() {
    return destination.tasks();
  }

  private Store target() {
    return destination.store();
  }

  @Override
  public void accept(Step step) throws StoreException {
    if (tasks().retrier().isCancelled()) {
      throw Threads.cancelled();
    }
    if (step instanceof Step.CopyFile copy && copy.existing() == null) {
      shaping.planned(copy.source());
    }
    // Handing an unchanged file to a worker would cost more than all else that is done for it.
    if (!(step instanceof Step.CopyFile copy
        && shaping.codecFor(copy.source()) == null
        && new FileTransfer(this, copy).skipIfUnchanged())) {
      tasks().scheduler().submit(() -> run(step));
    }
  }

  @Override
  public void release(List<Step> steps) {
    tasks().scheduler().submitParts(steps.size(), index -> run(steps.get(index)));
  }

  @Override
  public void entered(Item source, Directory directory) throws StoreException {
    if (preserving != null) {
      preserving.directories().add(source, directory);
    }
  }

  @Override
  public void chose(Item file) throws StoreException {
    if (preserving != null) {
      preserving.directories().reach(file);
    }
  }

  /** Call it before anything in the directory changes. */
  public void prepare(Directory directory) throws StoreException {
    if (preserving != null) {
      directory.prepare(preserving.directories()::prepare);
    }
  }

  private void run(Step step) {
    if (tasks().retrier().isCancelled()) {
      step.owner().finished(false);
    } else if (step instanceof Step.CopyFile copy) {
      start(copy);
    } else if (step instanceof Step.MakeDirectory make) {
      makeDirectory(make);
    } else if (step instanceof Step.Fail fail) {
      destination.progress().done(fail.outcome().size());
      finish(step, fail.outcome());
    }
  }

  private void start(Step.CopyFile copy) {
    if (copy.source().store() instanceof StandardInput input) {
      new StreamTask(this, copy, input).start();
      return;
    }
    Codec codec;
    try {
      codec = shaping.codecFor(copy.source());
    } catch (StoreException e) {
      run(copy.failing(e));
      return;
    }
    FileTransfer task = new FileTransfer(this, copy);
    if (codec != null) {
      new Conversion(this, copy, codec).start();
    } else if (!task.skipIfUnchanged()) {
      task.start();
    }
  }

  /** Whether the ledger knows this version of a file as one that was recompressed. */
  public static boolean wasRecompressed(@Nullable IndexRow known, Entry source) {
    return Conversion.isOf(known, source);
  }

  /** Counts the requests that a dry run spares by not copying the file. */
  void estimateCopy(Item source) {
    Traits traits = target().traits();
    long size = source.entry().size();
    boolean byServer = ServerSideCopy.canCopy(source.store(), target());
    boolean split =
        size > (byServer ? traits.parts().copyAboveBytes() : traits.parts().aboveBytes());
    long parts =
        split ? ByteRange.whole(source.entry()).pieceCount(target().traits().partBytes(size)) : 1;
    long reads = byServer ? 0 : parts * source.store().traits().requests().toRead();
    long writes = parts * traits.requests().toWrite();
    // A file in parts is looked at, or begun and published, before and after them.
    destination
        .progress()
        .requested(
            reads + (split && source.store().traits().isRemote() ? 2 : 0),
            writes + (split && traits.isRemote() ? 2 : 0));
  }

  private void makeDirectory(Step.MakeDirectory step) {
    Directory directory = step.directory();
    String uri = target().uri(directory.path());
    try {
      prepare(directory);
      if (!target().traits().realDirectories()) {
        create(directory);
      } else if (!isDirectory(directory.path())) {
        ensure(directory);
      }
    } catch (StoreException | RuntimeException e) {
      destination.progress().foundFile(0);
      finish(
          step, Outcome.failure(directory.name(), "", uri, 0, StoreException.explaining(uri, e)));
      return;
    }
    step.owner().finished(true);
  }

  private boolean isDirectory(String path) throws StoreException {
    Entry entry = tasks().stat(target(), path);
    return entry != null && entry.isDirectory();
  }

  /** Creates a directory and those above it, where the target has such things. */
  public void ensure(Directory directory) throws StoreException {
    if (target().traits().realDirectories()) {
      directory.ensure(this::create);
    }
  }

  private void create(Directory directory) throws StoreException {
    String uri = target().uri(directory.path());
    if (policy.dryRun()) {
      destination.progress().requested(0, target().traits().isRemote() ? 1 : 0);
    } else {
      Access kept = preserving == null ? null : preserving.directories().accessOfNew(directory);
      Access access = kept != null ? kept : accessOf(directory);
      tasks().retrier().run(uri, attempt -> target().createDirectory(directory.path(), access));
      if (preserving != null) {
        preserving.directories().makeZone(directory);
      }
    }
    outcomes.accept(Outcome.of(Action.DIRECTORY_CREATED, directory.name(), "", uri, 0));
  }

  private @Nullable Access accessOf(Directory directory) {
    Item marker = directory.marker();
    if (marker == null) {
      return directory.access();
    }
    try {
      Details details =
          tasks().retrier().call(marker.uri(), attempt -> marker.store().details(marker.entry()));
      return Access.both(details.attributes().access(), directory.access());
    } catch (StoreException e) {
      // An unknown mode may be a private one, and is no reason to fail the files below.
      return new Access(0700, null);
    }
  }

  /** Null unless the job preserves attributes. */
  @Nullable FileAttributes attributesOf(Item source) {
    return preserving == null
        ? null
        : new FileAttributes(preserving.preservation(), source, target());
  }

  /**
   * A version is recorded with what was read after its store could no longer hide an edit in it.
   */
  void awaitSettling(Step.CopyFile step, long leastMillis) throws StoreException {
    Item source = step.source();
    Entry existing = step.existing();
    long millis =
        Math.max(
            CoarseClock.settleMillis(source.store(), source.entry()),
            existing == null ? 0 : CoarseClock.settleMillis(target(), existing));
    Threads.sleepUntil(
        step.plannedNanos() + TimeUnit.MILLISECONDS.toNanos(Math.max(millis, leastMillis)));
  }

  Outcome outcome(Step.CopyFile step, Action action) {
    Item source = step.source();
    return Outcome.of(
        action, source.name(), source.uri(), target().uri(step.path()), source.entry().size());
  }

  Outcome failure(Step.CopyFile step, StoreException reason) {
    Item source = step.source();
    return Outcome.failure(
        source.name(), source.uri(), target().uri(step.path()), source.entry().size(), reason);
  }

  /** What a write may replace: the file that was seen, or with --overwrite one that cannot be. */
  public Precondition replacing(@Nullable Entry seen) {
    boolean replacesUnseen =
        seen == null
            && policy.targetUnseen()
            && policy.existing() == Existing.OVERWRITE
            && backups == null;
    return replacesUnseen ? Precondition.NONE : Precondition.asListed(seen);
  }

  void finish(Step step, Outcome outcome) {
    outcomes.accept(outcome);
    step.owner().finished(outcome.error() == null);
  }
}
