package dev.barge.core.execute;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.attributes.FileAttributes.Remedy;
import dev.barge.core.backup.Backups;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Item;
import dev.barge.core.plan.Conflicts;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.core.write.FileWrite;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes one file from its step to its outcome: decides whether to send it, and records the result.
 */
final class FileTransfer implements FileWrite.Client {
  /** How many files that others keep putting under the name are backed up. */
  private static final int MAX_BACKUPS = 3;

  private final Transfers transfers;
  private final Transfers.Policy policy;
  private final Step.CopyFile step;
  private final Item source;
  private final Store target;
  private final @Nullable FileAttributes attributes;
  private final AttributeSync carried;
  private final AtomicLong bytesReported = new AtomicLong();

  /**
   * The content is left on no proof, so nothing may be recorded or deleted on the strength of it.
   */
  private volatile boolean unexamined;

  /** What the name has, as far as this job may replace it. */
  private volatile @Nullable Entry replaced;

  private IndexRow.Status status = IndexRow.Status.CURRENT;

  /** The ledger's note on preserved attributes, while they are known to need nothing. */
  private @Nullable String keptNote;

  /** Set once this task has sent the file. */
  private @Nullable Action sent;

  private int backupsLeft = MAX_BACKUPS;

  FileTransfer(Transfers transfers, Step.CopyFile step) {
    this.transfers = transfers;
    this.policy = transfers.policy();
    this.step = step;
    this.source = step.source();
    this.target = transfers.destination().store();
    this.attributes = transfers.attributesOf(source);
    this.carried = new AttributeSync(transfers, step, UnaryOperator.identity());
    this.replaced = step.existing();
  }

  /**
   * Ends the task if the listings and the ledger are enough for that. Sources are deleted only on
   * more.
   */
  boolean skipIfUnchanged() {
    IndexRow known = step.known();
    if (known == null
        || policy.existing() == Existing.OVERWRITE
        || !isUnchanged()
        || known.status() != IndexRow.Status.CURRENT
        || !carried.areAsNoted(known)
        || !listingsShowAttributesKept(known)) {
      return false;
    }
    finish(outcome(Action.SKIPPED).verified(Verification.LEDGER, known.checksum()));
    return true;
  }

  private boolean listingsShowAttributesKept(IndexRow known) {
    Entry existing = Objects.requireNonNull(step.existing());
    try {
      return attributes == null
          || (attributes.areListed(existing)
              && attributes.areAsNoted(known.attributes(), existing));
    } catch (StoreException e) {
      // A worker will meet it again, and report it.
      return false;
    }
  }

  private boolean isUnchanged() {
    IndexRow known = step.known();
    Entry existing = step.existing();
    return known != null
        && existing != null
        && existing.size() == source.entry().size()
        && known.isOfSource(source.entry())
        && known.isOfTarget(existing)
        && !transfers.notes().differs(existing);
  }

  void start() {
    try {
      boolean unchanged = policy.existing() != Existing.OVERWRITE && isUnchanged();
      Entry existing = step.existing();
      IndexRow known = step.known();
      if (existing != null && !unchanged && policy.existing() == Existing.KEEP) {
        finish(outcome(Action.KEPT));
      } else if (existing != null && known != null && unchanged && !policy.movesSources()) {
        updateUnchanged(existing, known);
      } else if (existing != null && !unchanged && passes(existing)) {
        unexamined = true;
        equal(existing, new Receipt(Verification.NONE, existing.version()));
      } else {
        awaitSettling();
        status = transfers.statusOf(step);
        if (existing == null) {
          copy();
        } else if (unchanged || mayBeEqual(existing)) {
          compare(existing, unchanged);
        } else {
          replace(existing);
        }
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  /** The ledger vouches for the content, but perhaps not for the attributes. */
  private void updateUnchanged(Entry existing, IndexRow known) throws StoreException {
    Receipt proof = new Receipt(Verification.LEDGER, existing.version(), known.checksum());
    if (attributes == null || attributes.areAsNoted(known.attributes(), existing)) {
      keptNote = known.attributes();
    } else {
      awaitSettling();
    }
    equal(existing, proof);
  }

  /** Ciphertext never does, since its key would be set on bytes that nobody has compared. */
  private boolean passes(Entry existing) {
    return !target.traits().ciphertext()
        && policy.existing().passes(source.entry(), existing)
        && !transfers.notes().differs(existing);
  }

  private boolean mayBeEqual(Entry existing) throws StoreException {
    if (policy.existing() == Existing.IMMUTABLE) {
      return existing.size() == source.entry().size() && !transfers.notes().differs(existing);
    }
    if (policy.existing() == Existing.OVERWRITE || existing.size() != source.entry().size()) {
      return false;
    }
    if (transfers.notes().differs(existing)) {
      return conflicts(existing).isProtected();
    }
    // A change of attributes alone can make a new version.
    return !conflicts(existing).isPlainlyStale()
        || (policy.existing() == Existing.UPDATE && attributes != null);
  }

  private Conflicts conflicts(Entry existing) {
    IndexRow known = step.known();
    return new Conflicts(transfers, step, existing, known == null ? null : known.sourceVersion());
  }

  private void awaitSettling() throws StoreException {
    transfers.awaitSettling(step, attributes == null ? 0 : attributes.settleMillis());
  }

  private void compare(Entry existing, boolean unchanged) {
    boolean suspect = !unchanged && (step.known() != null || policy.movesSources());
    Comparison.Rigor rigor =
        policy.readsEarlierCopies() || transfers.notes().differs(existing)
            ? Comparison.Rigor.READING_COPY
            : suspect ? Comparison.Rigor.SUSPICIOUS : Comparison.Rigor.USUAL;
    new Comparison(
            tasks(),
            rigor,
            verdict -> {
              if (verdict.isEqual()) {
                carried.learn(verdict);
                equal(existing, new Receipt(verdict.how(), existing.version(), verdict.checksum()));
              } else {
                replace(existing);
              }
            })
        .ofFiles(
            new Comparison.Side(source.store(), source.entry(), this::fail),
            // Unverified is never equal, so a file that cannot be examined counts as different.
            new Comparison.Side(target, existing, failure -> unreadable(existing, failure)));
  }

  /** The contents are equal, so at most the attributes are left to do. */
  private void equal(Entry existing, Receipt proof) {
    try {
      Remedy remedy =
          attributes == null || keptNote != null ? Remedy.NOTHING : attributes.remedy(existing);
      Attributes corrected = unexamined ? null : carried.correction(existing);
      boolean inPlace = target.traits().realDirectories();
      boolean loses =
          corrected != null
              && policy.existing() != Existing.KEEP
              && carried.wouldLose(existing, corrected);
      if (loses) {
        conflicts(existing).requireLeaveToLoseProperties();
      }
      if (remedy == Remedy.NOTHING && corrected == null) {
        settle(Action.SKIPPED, proof);
      } else if (policy.existing() == Existing.KEEP) {
        finish(outcome(Action.KEPT));
      } else if (remedy == Remedy.SEND_AGAIN
          || (loses && transfers.backups() != null)
          || !(inPlace || ServerSideCopy.canCopy(target, target))) {
        copy();
      } else if (inPlace) {
        update(existing, proof).inPlace(remedy == Remedy.NOTHING ? null : attributes, corrected);
      } else {
        update(existing, proof)
            .ofObject(
                attributes, carried, corrected != null ? corrected : carried.ofCopy(existing));
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private AttributeUpdate update(Entry existing, Receipt proof) {
    return new AttributeUpdate(
        transfers,
        step,
        existing,
        proof.checksum(),
        version ->
            settle(
                Objects.requireNonNullElse(sent, Action.UPDATED),
                new Receipt(proof.verification(), version, proof.checksum())),
        now -> {
          replaced = now;
          copy();
        },
        this::fail);
  }

  private void unreadable(Entry existing, Exception failure) {
    StoreException reason = StoreException.explaining(target.uri(step.path()), failure);
    replace(
        existing,
        conflict ->
            failed(reason.adding("It may be the only copy of something, so it is not replaced.")));
  }

  private void replace(Entry existing) {
    replace(existing, this::failed);
  }

  /** The file differs from its source, or cannot be shown not to. */
  private void replace(Entry existing, Consumer<StoreException> refuse) {
    try {
      switch (policy.existing()) {
        case KEEP -> finish(outcome(Action.KEPT));
        case IMMUTABLE ->
            throw new StoreException(
                StoreException.Kind.CONFLICT,
                target.uri(step.path()),
                "differs from its source, or cannot be read, and this job replaces no file. Move it away, or let the job update files.");
        default -> conflicts(existing).resolve(this::copy, refuse);
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private void copy() {
    unexamined = false;
    keptNote = null;
    try {
      if (policy.sealed()) {
        throw new StoreException(
            StoreException.Kind.CHANGED,
            source.uri(),
            "is not in the tree that was published, or differs from its copy there. Run without --atomic to add it.");
      }
      transfers.shaping().permit(source, step.existing());
      if (attributes != null && source.store().traits().realDirectories()) {
        // Known before the bytes, so what cannot be kept fails at once, and in a dry run too.
        Attributes listed = Attributes.of(source.entry().access());
        AttributeAccess.requireRoom(
            target, step.path(), attributePolicy().of(source, listed, target, step.path()));
      }
      transfers.prepare(step.parent());
      transfers.ensure(step.parent());
      Backups backups = transfers.backups();
      Entry existing = replaced;
      if (policy.dryRun()) {
        transfers.estimateCopy(source);
        done(new Receipt(Verification.NONE, ""));
      } else if (existing != null && backups != null) {
        backups.copy(new Item(source.name(), existing, target, true), this::send, this::failed);
      } else {
        send();
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private void send() {
    transfers.shortcuts().send(new Shipment(transfers, step, this, attributes));
  }

  @Override
  public Precondition precondition() {
    return transfers.replacing(replaced);
  }

  @Override
  public void wroteUnverified(Entry file) {
    replaced = file;
    transfers
        .files()
        .put(source.name(), IndexRow.doubtful(source.entry().version(), file.version()));
  }

  @Override
  public boolean readsEarlierBytes() {
    return policy.readsEarlierCopies();
  }

  @Override
  public AttributePolicy attributePolicy() {
    Entry existing = replaced;
    return new AttributePolicy(
        step.parent().gate(),
        existing == null ? null : existing.access(),
        attributes,
        policy.contentType(),
        null);
  }

  @Override
  public void writtenWith(Preserved values) {
    if (attributes != null) {
      attributes.writtenWith(values);
    }
  }

  /** Moves the job's progress on, but not past this file's size when bytes are sent again. */
  @Override
  public void advanced(long bytes) {
    long before = bytesReported.getAndAdd(bytes);
    transfers
        .destination()
        .progress()
        .done(Math.max(0, Math.min(bytes, source.entry().size() - before)));
  }

  @Override
  public void done(Receipt receipt) {
    boolean isFirst = sent == null;
    Action action = step.existing() != null ? Action.REPLACED : Action.COPIED;
    sent = action;
    try {
      Entry copy = copyOf(receipt);
      carried.forgetCopy();
      Attributes corrected =
          isFirst && ServerSideCopy.canCopy(source.store(), target) && carried.mustLookAtNewCopy()
              ? carried.correction(copy)
              : null;
      if (corrected != null) {
        // A server that makes the copy itself may drop some headers.
        replaced = copy;
        update(copy, receipt).ofObject(attributes, carried, corrected);
        return;
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
      return;
    }
    settle(action, receipt);
  }

  private Entry copyOf(Receipt receipt) {
    return Entry.file(step.path(), source.entry().size(), 0, receipt.version(), null);
  }

  private void settle(Action action, Receipt receipt) {
    if (unexamined) {
      finish(outcome(action == Action.SKIPPED ? Action.KEPT : action));
      return;
    }
    Entry copy = copyOf(receipt);
    try {
      transfers.remember(
          step,
          new IndexRow(
              source.entry().version(),
              receipt.version(),
              receipt.checksum(),
              keptNote != null ? keptNote : attributes == null ? "" : attributes.note(),
              status,
              carried.note()));
      transfers.notes().replaced(step.path());
      Backups backups = transfers.backups();
      if (backups != null) {
        backups.replaced(step.path());
      }
      carried.requireCarriedForMove(copy);
    } catch (StoreException | RuntimeException e) {
      finish(transfers.failure(step, StoreException.explaining(source.uri(), e)));
      return;
    }
    finish(outcome(action).verified(receipt.verification(), receipt.checksum()));
    transfers.verified().accept(source, copy);
  }

  private void fail(Exception failure) {
    failed(StoreException.explaining(source.uri(), failure));
  }

  @Override
  public void failed(StoreException reason) {
    boolean overtaken = reason.kind() == StoreException.Kind.PRECONDITION_FAILED;
    if (overtaken && policy.existing() == Existing.KEEP) {
      finish(outcome(Action.KEPT));
    } else if (overtaken && transfers.backups() != null && backupsLeft-- > 0) {
      replaceWhatCame();
    } else {
      finish(transfers.failure(step, reason));
    }
  }

  private void replaceWhatCame() {
    try {
      Entry now = tasks().statFile(target, step.path());
      replaced = now;
      if (now == null) {
        copy();
      } else {
        replace(now);
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private Outcome outcome(Action action) {
    return transfers.outcome(step, action);
  }

  private void finish(Outcome outcome) {
    advanced(source.entry().size());
    transfers.finish(step, outcome);
  }

  private TaskGroup tasks() {
    return transfers.destination().tasks();
  }
}
