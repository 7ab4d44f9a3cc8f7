package dev.barge.core.execute;

import dev.barge.core.attributes.DefaultAttributes;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.plan.Conflicts;
import dev.barge.core.plan.CopyRules;
import dev.barge.core.plan.FileMatch;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.transfer.Existing;
import dev.barge.core.write.FileMeter;
import dev.barge.core.write.FileWrite;
import dev.barge.core.write.Producer;
import dev.barge.core.write.Transform;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Verification;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Takes one file from its step to its outcome: compares, sends or updates it, and records the
 * result.
 *
 * <p>To send is to go through {@link StoreWriter}, which backs up, and the job's {@link Sender},
 * which may know a shortcut, to a {@link FileWrite}.
 */
final class FileTransfer {
  /** How many files that others keep putting under the name are backed up. */
  private static final int MAX_BACKUPS = 3;

  private final StepRunner runner;
  private final PendingStep.Transfer pending;
  private final FileMatch match;
  private final Item source;
  private final String sourceUri;
  private final @Nullable Transform transform;
  private final CopyRules rules;
  private final Store target;
  private final TaskGroup tasks;
  private final TargetWriter writer;
  private final FileIndex index;
  private final @Nullable FileAttributes preserved;
  private final AttributeSync defaults;
  private final TargetFile file;
  private IndexRow.Status status = IndexRow.Status.CURRENT;

  /** The content was not compared, so it is not indexed, and its source is not deleted. */
  private boolean unexamined;

  /** The index's note on preserved attributes, while they are known to need nothing. */
  private @Nullable String keptNote;

  private boolean sent;
  private int backupsLeft = MAX_BACKUPS;
  private @Nullable Entry verified;

  FileTransfer(StepRunner runner, PendingStep.Transfer pending) {
    this.runner = runner;
    this.pending = pending;
    this.match = pending.step().match();
    this.source = match.source();
    this.sourceUri = source.uri();
    this.transform = match.transform();
    this.rules = runner.rules();
    this.target = rules.target();
    this.tasks = runner.tasks();
    this.writer = runner.writer();
    this.index = runner.moved().ledger().index();
    this.preserved = rules.attributesOf(source);
    this.defaults = new AttributeSync(tasks, rules, match, writer.writes());
    this.file =
        new TargetFile(
            runner.destination(),
            rules,
            source,
            match.target(),
            pending.parent().parentAccess(),
            preserved,
            new FileMeter(runner.destination().progress(), source.entry().size()),
            unverified ->
                index.put(
                    source.name(),
                    IndexRow.doubtful(
                        source.entry().version(), match.transformId(), unverified.version())),
            new AtomicReference<>(match.target()));
  }

  void start() {
    Promise.start(this::carryOut)
        .recover(sourceUri, this::yieldToWhatCame)
        .whenDone(
            this::finish,
            failure -> finish(failure(StoreException.explaining(sourceUri, failure))));
  }

  private Promise<Outcome> carryOut() throws StoreException {
    Step step = pending.step();
    Entry existing = match.target();
    if (step instanceof Step.Keep) {
      return kept();
    }
    if (step instanceof Step.Refresh refresh) {
      return refresh(Objects.requireNonNull(existing), refresh.proven());
    }
    awaitSettling();
    // A source that is open may change unseen after it is read.
    if (tasks.isBeingWritten(source.store(), source.entry(), pending.plannedNanos())) {
      if (rules.movesSources()) {
        throw StoreException.beingWritten(sourceUri);
      }
      status = IndexRow.Status.DOUBTFUL;
    }
    if (existing == null) {
      return send();
    }
    return step instanceof Step.Compare compare
        ? compare(existing, compare.mode())
        : replace(existing, null);
  }

  /** Waits out the store's clock tick, within which an edit would keep the same version. */
  private void awaitSettling() throws StoreException {
    Entry existing = match.target();
    long millis =
        Math.max(
            CoarseClock.settleMillis(source.store(), source.entry()),
            existing == null ? 0 : CoarseClock.settleMillis(target, existing));
    Threads.sleep(
        Math.max(millis, preserved == null ? 0 : preserved.settleMillis()), pending.plannedNanos());
  }

  private Promise<Outcome> refresh(Entry existing, boolean proven) throws StoreException {
    IndexRow row = match.row();
    if (!proven || row == null) {
      unexamined = true;
      return updateAttributes(existing, new Receipt(Verification.NONE, existing.version()));
    }
    if (preserved == null || preserved.areAsNoted(row.attributes(), existing)) {
      keptNote = row.attributes();
    } else {
      awaitSettling();
    }
    return updateAttributes(
        existing, new Receipt(Verification.LEDGER, existing.version(), row.checksum()));
  }

  private Promise<Outcome> compare(Entry existing, CompareMode mode) {
    Comparison comparison = new Comparison(tasks, mode, target, existing);
    Promise<Verdict> compared =
        transform == null
            ? comparison.with(source)
            : transform.compare(tasks, source, Item.unnamed(target, existing));
    return compared.then(
        verdict -> verdict.isEqual() ? equal(existing, verdict) : replace(existing, null),
        sourceUri,
        // Unverified is never equal, so a file that cannot be examined counts as different.
        reason -> comparison.failedOnCopy() ? replace(existing, reason) : Promise.failed(reason));
  }

  private Promise<Outcome> equal(Entry existing, Verdict verdict) throws StoreException {
    defaults.learn(verdict);
    IndexRow row = match.row();
    Checksum content =
        verdict.checksum() == null && row != null && match.isRowOfTarget()
            ? row.checksum()
            : verdict.checksum();
    return updateAttributes(existing, new Receipt(verdict.how(), existing.version(), content));
  }

  /** The content will do, so at most the attributes are left to see to. */
  private Promise<Outcome> updateAttributes(Entry existing, Receipt proof) throws StoreException {
    FileAttributes.Remedy remedy =
        preserved == null || keptNote != null
            ? FileAttributes.Remedy.NOTHING
            : preserved.remedy(existing);
    Attributes corrected = unexamined ? null : defaults.correction(existing);
    if (remedy == FileAttributes.Remedy.NOTHING && corrected == null) {
      return settle(Action.SKIPPED, existing, proof);
    }
    if (rules.existing() == Existing.KEEP) {
      return kept();
    }
    boolean loses = corrected != null && defaults.wouldLose(existing, corrected);
    if (loses) {
      conflicts(existing).requireLeaveToLoseProperties();
    }
    boolean inPlace = target.traits().realDirectories();
    if (remedy == FileAttributes.Remedy.SEND_AGAIN
        || transform != null
        || (loses && rules.backsUp())
        || !(inPlace || ServerSideCopy.canCopy(target, target))) {
      return send();
    }
    AttributeUpdate update = new AttributeUpdate(runner, pending, existing, proof.checksum());
    return apply(
        inPlace
            ? update.inPlace(remedy == FileAttributes.Remedy.NOTHING ? null : preserved, corrected)
            : update.ofObject(
                preserved, defaults, corrected != null ? corrected : defaults.ofCopy(existing)),
        existing,
        proof);
  }

  private Promise<Outcome> apply(
      Promise.Start<AttributeUpdate.Result> update, Entry copy, Receipt proof)
      throws StoreException {
    return writer
        .update(copy, update)
        .then(
            result -> {
              if (result.updated()) {
                return settle(
                    sent ? sentAction() : Action.UPDATED,
                    copy,
                    new Receipt(proof.verification(), result.copy().version(), proof.checksum()));
              }
              file.nowHas(result.copy());
              return send();
            });
  }

  /**
   * The file differs from its source, or cannot be shown not to.
   *
   * @param unreadable why it could not be compared, if so
   */
  private Promise<Outcome> replace(Entry existing, @Nullable StoreException unreadable)
      throws StoreException {
    if (rules.existing() == Existing.KEEP) {
      return kept();
    }
    if (rules.existing() == Existing.IMMUTABLE) {
      throw StoreException.conflict(
          target.uri(file.path()),
          "differs from its source, or cannot be read, and this job replaces no file. Move it away, or let the job update files.");
    }
    return requireReplaceable(existing, conflicts(existing))
        .recover(
            target.uri(file.path()),
            objection ->
                Promise.failed(
                    unreadable == null
                        ? objection
                        : unreadable.adding(
                            "It may be the only copy of something, so it is not replaced.")))
        .then(allowed -> send());
  }

  /** As things stand now, since a move may have ended after the walk came by. */
  private Conflicts conflicts(Entry existing) throws StoreException {
    MovedFiles moved = runner.moved();
    return new Conflicts(
        rules,
        match.over(
            existing, moved.notes().differs(existing), moved.holds(existing.path(), match.row())));
  }

  private Promise<Boolean> requireReplaceable(Entry existing, Conflicts conflicts) {
    StoreException objection = conflicts.objection();
    if (objection != null || conflicts.isForced() || !conflicts.mayBeEdited()) {
      return objection == null ? Promise.of(true) : Promise.failed(objection);
    }
    // A new version can also come of new attributes alone.
    Checksum recorded = Objects.requireNonNull(match.row()).checksum();
    String uri = target.uri(existing.path());
    Promise<Boolean> unedited =
        recorded == null || match.isRowOfSource()
            ? Promise.of(false)
            : new Comparison(tasks, CompareMode.USUAL, target, existing)
                .with(recorded)
                .map(Verdict::isEqual)
                .recover(
                    uri,
                    reason ->
                        rules.onConflict() == CopyRules.OnConflict.REPLACE_EDITED
                            ? Promise.of(false)
                            : Promise.failed(reason));
    return unedited.map(
        same -> {
          StoreException loss = same ? null : conflicts.objectionToLosingEdit();
          if (loss != null) {
            throw loss;
          }
          if (!same) {
            runner
                .notices()
                .accept(
                    "%s was changed since Barge verified it, and %s replaced."
                        .formatted(uri, writer.writes() ? "is" : "would be"));
          }
          return true;
        });
  }

  private Promise<Outcome> send() throws StoreException {
    unexamined = false;
    keptNote = null;
    if (rules.sealed()) {
      throw StoreException.changed(
          sourceUri,
          "is not in the tree that was published, or differs from its copy there. Run without --atomic to add it.");
    }
    runner.guard().permit(source, match.target());
    if (preserved != null && source.store().traits().realDirectories()) {
      // Known before the bytes, so what cannot be kept fails at once, and in a dry run too.
      Attributes listed = Attributes.of(source.entry().access());
      AttributeAccess.requireRoom(
          target, file.path(), file.attributePolicy().of(source, listed, target, file.path()));
    }
    if (transform == null) {
      runner.makeReady(pending.parent());
      return writer
          .copy(file)
          .then(receipt -> written(receipt.file(file.path(), source.entry().size()), receipt));
    }
    if (preserved != null) {
      // The index's note needs them, wherever the file is made.
      preserved.wanted();
    }
    Producer producer = transform.producer(source, runner.destination());
    Map<String, String> tags = defaults.tags();
    runner.makeReady(pending.parent());
    return writer
        .produce(file, producer, tags)
        .then(produced -> written(produced.file(), produced.receipt()));
  }

  private Promise<Outcome> written(Entry copy, Receipt receipt) throws StoreException {
    boolean byServer = !sent && transform == null && ServerSideCopy.canCopy(source.store(), target);
    sent = true;
    defaults.forgetCopy();
    // A server that makes the copy itself may drop some headers.
    Attributes corrected =
        byServer && defaults.mustLookAtNewCopy() ? defaults.correction(copy) : null;
    if (corrected == null) {
      return settle(sentAction(), copy, receipt);
    }
    file.nowHas(copy);
    return apply(
        new AttributeUpdate(runner, pending, copy, receipt.checksum())
            .ofObject(preserved, defaults, corrected),
        copy,
        receipt);
  }

  private Action sentAction() {
    return match.target() != null ? Action.REPLACED : Action.COPIED;
  }

  /** Records a copy that is proven equal. */
  private Promise<Outcome> settle(Action action, Entry proven, Receipt receipt)
      throws StoreException {
    if (unexamined) {
      return Promise.of(runner.outcome(action == Action.SKIPPED ? Action.KEPT : action, source));
    }
    Entry copy = receipt.file(file.path(), proven.size());
    String note = keptNote != null ? keptNote : preserved == null ? "" : preserved.note();
    index.put(
        source.name(),
        new IndexRow(
            source.entry().version(),
            match.transformId(),
            copy.version(),
            receipt.checksum(),
            note,
            status,
            DefaultAttributes.note(source, match.parentAccess())));
    IndexRow before = match.row();
    if (before != null && !before.isOfTarget(copy)) {
      // With the old row, a run after a kill would take the new copy for someone else's.
      index.commit();
    }
    if (!rules.movesSources()) {
      runner.moved().notes().hasSource(copy.path());
    }
    writer.verified(copy.path());
    defaults.requireCarriedForMove(copy);
    verified = copy;
    long size = transform != null && transform.isStream() ? copy.size() : source.entry().size();
    return Promise.of(
        Outcome.of(action, source.name(), sourceUri, target.uri(copy.path()), size)
            .verified(receipt.verification(), receipt.checksum()));
  }

  /** Something else may have taken the name while the file was on its way. */
  private Promise<Outcome> yieldToWhatCame(StoreException reason) throws StoreException {
    boolean overtaken = reason.kind() == StoreException.Kind.PRECONDITION_FAILED;
    if (overtaken && rules.existing() == Existing.KEEP) {
      return kept();
    }
    if (!overtaken
        || !rules.backsUp()
        || backupsLeft-- == 0
        || (transform != null && transform.isStream())) {
      throw reason;
    }
    Entry now = tasks.statFile(target, file.path());
    file.nowHas(now);
    return Promise.start(() -> now == null ? send() : replace(now, null))
        .recover(sourceUri, this::yieldToWhatCame);
  }

  private Promise<Outcome> kept() {
    return Promise.of(runner.outcome(Action.KEPT, source));
  }

  private Outcome failure(StoreException reason) {
    return Outcome.failure(
        source.name(), sourceUri, target.uri(file.path()), source.entry().size(), reason);
  }

  private void finish(Outcome outcome) {
    file.meter().advance(source.entry().size());
    runner.finish(pending, outcome);
    if (verified != null) {
      runner.verified(source, verified);
    }
  }
}
