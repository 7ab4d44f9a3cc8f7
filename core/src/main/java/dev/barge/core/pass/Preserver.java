package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.attributes.Preservation;
import dev.barge.core.execute.DirectoryAttributes;
import dev.barge.core.execute.Transfers;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Retrier;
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
    PassContext context = setup.context();
    Job job = context.job;
    this.retrier = context.tasks.retrier();
    Set<Attribute> asked = RawCopies.preserved(job, setup.placement());
    if (asked.isEmpty() || setup.course().isAllMoved()) {
      this.preserving = null;
      return;
    }
    Preservation preservation =
        Preservation.admit(asked, setup.placement(), context.tasks, context::notice);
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
