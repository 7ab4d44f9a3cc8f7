package dev.barge.core.execute;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.plan.Conflicts;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.core.transform.Recompression;
import dev.barge.core.write.ProducedContent;
import dev.barge.core.write.WriteSpec;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import org.jspecify.annotations.Nullable;

/** Takes a file that gets another codec from its step to its outcome. */
final class Conversion {

  private final Transfers transfers;
  private final Transfers.Policy policy;
  private final Step.CopyFile step;
  private final Item source;
  private final Codec codec;
  private final Store target;
  private final TaskGroup tasks;
  private final @Nullable FileAttributes attributes;
  private final AttributeSync carried;
  private IndexRow.Status status = IndexRow.Status.CURRENT;

  Conversion(Transfers transfers, Step.CopyFile step, Codec codec) {
    this.transfers = transfers;
    this.policy = transfers.policy();
    this.step = step;
    this.source = step.source();
    this.codec = codec;
    this.target = transfers.destination().store();
    this.tasks = transfers.destination().tasks();
    this.attributes = transfers.attributesOf(source);
    this.carried = new AttributeSync(transfers, step, WriteSpec::ofRecompressed);
  }

  /** How the ledger starts a source's version, so that the pair never passes for a plain copy. */
  private static String origin(Entry source) {
    return "from " + Codec.of(source.path()).label() + " ";
  }

  /** Whether the ledger's row is of a conversion of this version of a file. */
  static boolean isOf(@Nullable IndexRow known, Entry source) {
    return known != null && known.sourceVersion().equals(origin(source) + source.version());
  }

  void start() {
    try {
      Entry existing = step.existing();
      IndexRow known = step.known();
      boolean ours =
          existing != null
              && known != null
              && known.isOfTarget(existing)
              && !transfers.notes().differs(existing);
      if (existing != null
          && known != null
          && ours
          && isOf(known, source.entry())
          && policy.existing() != Existing.OVERWRITE
          && known.status() == IndexRow.Status.CURRENT
          && carried.areAsNoted(known)
          && (attributes == null || attributes.areAsNoted(known.attributes(), existing))) {
        finish(outcome(Action.SKIPPED).verified(Verification.LEDGER, known.checksum()));
        return;
      }
      transfers.awaitSettling(step, 0);
      status = transfers.statusOf(step);
      if (policy.existing() == Existing.KEEP && existing != null) {
        finish(outcome(Action.KEPT));
      } else if (existing == null || policy.existing() == Existing.OVERWRITE) {
        convert();
      } else if (known != null
          && ours
          && isOf(known, source.entry())
          && !known.isDoubtful()
          && !policy.movesSources()) {
        compared(existing, true, Verification.LEDGER, known);
      } else {
        Recompression.compare(
            tasks,
            source,
            new Item(source.name(), existing, target, true),
            equal -> compared(existing, equal, Verification.READ_BACK, ours ? known : null),
            this::fail);
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  /** {@code known} is set if it is of the existing file. */
  private void compared(Entry existing, boolean equal, Verification how, @Nullable IndexRow known) {
    try {
      Attributes corrected = equal ? carried.correction(existing) : null;
      Conflicts conflicts = new Conflicts(transfers, step, existing, earlierVersion());
      if (corrected != null && carried.wouldLose(existing, corrected)) {
        conflicts.requireLeaveToLoseProperties();
      }
      if (!equal) {
        conflicts.resolve(this::convert, this::fail);
      } else if ((attributes == null || attributes.changes(existing).isEmpty())
          && corrected == null) {
        settle(
            Action.SKIPPED,
            existing,
            new Receipt(how, existing.version(), known == null ? null : known.checksum()));
      } else {
        convert();
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  /** The version in the ledger's row, unless that is of a source with another suffix. */
  private @Nullable String earlierVersion() {
    String origin = origin(source.entry());
    IndexRow known = step.known();
    return known != null && known.sourceVersion().startsWith(origin)
        ? known.sourceVersion().substring(origin.length())
        : null;
  }

  private void convert() {
    carried.forgetCopy();
    try {
      transfers.shaping().permit(source, step.existing());
      if (attributes != null) {
        // The ledger's note needs them, wherever the file is made.
        attributes.wanted();
      }
      new ProducedContent(
              transfers,
              new Recompression(source, codec),
              new ProducedContent.Spot(step.parent(), source.name(), step.existing()),
              attributes,
              carried.tags(),
              made ->
                  settle(
                      step.existing() != null ? Action.REPLACED : Action.COPIED,
                      made.file(),
                      made.receipt()),
              this::notMade)
          .start();
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private void notMade(StoreException reason) {
    if (reason.kind() == StoreException.Kind.PRECONDITION_FAILED
        && policy.existing() == Existing.KEEP) {
      finish(outcome(Action.KEPT));
    } else {
      fail(reason);
    }
  }

  private void settle(Action action, Entry copy, Receipt receipt) {
    Entry file = source.entry();
    try {
      transfers.remember(
          step,
          new IndexRow(
              file.version().isEmpty() ? "" : origin(file) + file.version(),
              receipt.version(),
              receipt.checksum(),
              attributes == null ? "" : attributes.note(),
              status,
              carried.note()));
      carried.requireCarriedForMove(copy);
    } catch (StoreException | RuntimeException e) {
      fail(e);
      return;
    }
    finish(outcome(action).verified(receipt.verification(), receipt.checksum()));
    transfers.verified().accept(source, copy);
  }

  private void fail(Exception failure) {
    finish(transfers.failure(step, StoreException.explaining(source.uri(), failure)));
  }

  private Outcome outcome(Action action) {
    return transfers.outcome(step, action);
  }

  private void finish(Outcome outcome) {
    transfers.destination().progress().done(outcome.size());
    transfers.finish(step, outcome);
  }
}
