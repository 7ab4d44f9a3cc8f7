package dev.barge.core;

import dev.barge.core.report.Outcome;
import dev.barge.core.run.Retrier;
import dev.barge.core.transfer.DirectoryAttributes;
import dev.barge.core.transfer.Preservation;
import dev.barge.core.transfer.Transfers;
import dev.barge.store.Attribute;
import dev.barge.store.StoreException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code --preserve} adds to a copying job. Without that option, it does nothing. */
final class Preserver implements AutoCloseable {
  private final Retrier retrier;
  private final Transfers.@Nullable Preserving preserving;

  /** Refuses the job if a side cannot keep what is asked. */
  Preserver(CopySetup setup, Consumer<Outcome> outcomes) throws StoreException {
    JobContext context = setup.context();
    Job job = context.job;
    this.retrier = context.workplace.retrier();
    Set<Attribute> asked = RawCopies.preserved(job, setup.placement());
    if (asked.isEmpty() || setup.course().isAllMoved()) {
      this.preserving = null;
      return;
    }
    Preservation preservation =
        Preservation.admit(asked, setup.placement(), context.workplace, context::notice);
    this.preserving =
        new Transfers.Preserving(
            preservation,
            new DirectoryAttributes(
                setup.destination(), setup.placement(), preservation, job.dryRun(), outcomes));
  }

  Transfers.@Nullable Preserving forTransfers() {
    return preserving;
  }

  void startPass() {
    if (preserving != null) {
      preserving.directories().startPass();
    }
  }

  void beforeChangeIn(String directory) {
    if (preserving != null) {
      preserving.directories().beforeChangeIn(directory);
    }
  }

  void beforeChangeAnywhere() {
    if (preserving != null) {
      preserving.directories().touchAll();
    }
  }

  void finishDirectories() throws StoreException {
    if (preserving != null && !retrier.isCancelled()) {
      preserving.directories().finish();
    }
  }

  @Override
  public void close() {
    if (preserving != null) {
      preserving.directories().close();
    }
  }
}
