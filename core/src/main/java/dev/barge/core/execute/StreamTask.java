package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.core.plan.Conflicts;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.core.transform.StandardInput;
import dev.barge.core.write.ProducedContent;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;

/**
 * Takes standard input from its step to its outcome. It can be read only once, so it is compared
 * with nothing, and an existing file counts as one that differs.
 */
record StreamTask(Transfers transfers, Step.CopyFile step, StandardInput input) {
  void start() {
    Entry existing = step.existing();
    try {
      if (existing == null) {
        send();
      } else if (transfers.policy().existing() == Existing.KEEP) {
        transfers.finish(step, transfers.outcome(step, Action.KEPT));
      } else {
        new Conflicts(transfers, step, existing, null).resolve(this::send, this::fail);
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private void send() {
    Item source = step.source();
    try {
      transfers.shaping().permit(source, step.existing());
      ProducedContent.start(
          transfers,
          input.producer(
              source, transfers.destination().tasks(), transfers.destination().progress()),
          new ProducedContent.Spot(step.parent(), source.name(), step.existing()),
          this::settle,
          this::fail);
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private void settle(ProducedContent.Made made) {
    Item source = step.source();
    Receipt receipt = made.receipt();
    try {
      transfers.remember(
          step,
          new IndexRow(
              source.entry().version(),
              receipt.version(),
              receipt.checksum(),
              "",
              IndexRow.Status.CURRENT,
              ""));
    } catch (StoreException | RuntimeException e) {
      fail(e);
      return;
    }
    Outcome outcome =
        transfers.outcome(step, step.existing() == null ? Action.COPIED : Action.REPLACED);
    transfers.finish(
        step,
        Outcome.of(
                outcome.action(),
                outcome.name(),
                outcome.source(),
                outcome.target(),
                made.file().size())
            .verified(receipt.verification(), receipt.checksum()));
  }

  private void fail(Exception failure) {
    StoreException reason = StoreException.explaining(step.source().uri(), failure);
    boolean kept =
        reason.kind() == StoreException.Kind.PRECONDITION_FAILED
            && transfers.policy().existing() == Existing.KEEP;
    transfers.finish(
        step, kept ? transfers.outcome(step, Action.KEPT) : transfers.failure(step, reason));
  }
}
