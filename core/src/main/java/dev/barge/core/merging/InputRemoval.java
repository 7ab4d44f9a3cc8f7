package dev.barge.core.merging;

import dev.barge.core.delete.Deleter;
import dev.barge.core.delete.Deletions;
import dev.barge.core.delete.MergedInputs;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.text.FileTally;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes the inputs that are gone from a mirror's source out of its target, once its guards have let
 * them go. A merged file is deleted if none of its inputs is left, and made anew otherwise.
 */
record InputRemoval(
    MergeContext context,
    Catalog catalog,
    MergedFiles records,
    OutputUpdater updater,
    OutputWriter outputs)
    implements MergedInputs {
  private static final String NOT_IN_SOURCE =
      Catalog.INSIDE
          + " AND NOT EXISTS (SELECT 1 FROM source WHERE name IN (outputs.name, record))";

  /** Tells the mirror of each input that can be taken out, and fails the others. */
  void announce(Deletions deletions) throws StoreException {
    deletions.include(this);
    releaseCopies();
    tellOfOnlyCopies();
    TempDatabase.Scan<MergedFiles.Output> all = records.outputs(GoneInputs.ARE_IN_OUTPUT);
    for (MergedFiles.Output output = all.next(); output != null; output = all.next()) {
      List<Item> gone = records.gone.in(output.file());
      gone.forEach(input -> context.progress().foundOnlyInTarget());
      String bar = updater.postpone(output, gone.size());
      if (bar == null) {
        for (Item input : gone) {
          deletions.delete(input);
        }
      } else {
        report(
            output,
            StoreException.conflict(
                output.file().uri(),
                "is not made anew, since %s. Run on the whole source with no filter, or --exclude the input."
                    .formatted(bar)));
        records.gone.forget(output.name());
      }
    }
  }

  private void tellOfOnlyCopies() throws StoreException {
    long count = 0;
    TempDatabase.Scan<MergedFiles.Output> all =
        records.outputs(NOT_IN_SOURCE + " AND role = 'OUTPUT'");
    for (MergedFiles.Output output = all.next(); output != null; output = all.next()) {
      long present =
          catalog.tables.count(
              "SELECT count(*) FROM members WHERE output = ? AND verdict <> 'REUSED'",
              output.name());
      if (present + records.gone.countIn(output.name()) < output.header().members()) {
        count++;
      }
    }
    if (count > 0) {
      context.tell(
          "Not deleted, as merged from inputs that were moved or are filtered out, of which they may be the only copy: "
              + FileTally.files(count)
              + ".");
    }
  }

  /** What this pair copied from a merged tree is surplus like any copy, once that tree lacks it. */
  private void releaseCopies() throws StoreException {
    TempDatabase.Scan<MergedFiles.Output> all = records.outputs(NOT_IN_SOURCE);
    for (MergedFiles.Output output = all.next(); output != null; output = all.next()) {
      if (context.isPlainCopy(output.file()) && updater.audit().claimsOn(output).isEmpty()) {
        catalog.tables.update(
            "UPDATE target SET role = 'DATA' WHERE name IN (?, ?)", output.name(), output.record());
        records.gone.forget(output.name());
      }
    }
  }

  @Override
  public boolean areIn(String directory) {
    try {
      return catalog.hasUnder("gone", directory, "1");
    } catch (StoreException catalogIsBroken) {
      return true;
    }
  }

  @Override
  public boolean includes(Item file) {
    return file.entry().version().equals(GoneInputs.OWN) || isForeign(file);
  }

  @Override
  public boolean isForeign(Item input) {
    return input.entry().version().equals(GoneInputs.FOREIGN);
  }

  @Override
  public void take(Item input) {
    records.gone.take(input);
  }

  @Override
  public void remove(Deleter deleter) throws StoreException {
    List<MergedFiles.Output> emptied = new ArrayList<>();
    TempDatabase.Scan<MergedFiles.Output> all = records.outputs(GoneInputs.ARE_IN_OUTPUT);
    for (MergedFiles.Output output = all.next(); output != null; output = all.next()) {
      List<MergeAudit.Claim> left = updater.audit().claimsOn(output);
      if (!records.gone.areAllTaken(output.name())) {
        updater.decide(output, left);
      } else if (!left.isEmpty()) {
        makeAnew(output, left, deleter);
      } else if (emptied.add(output) && emptied.size() == Deleter.BATCH_FILES) {
        delete(emptied, deleter);
        emptied.clear();
      }
    }
    delete(emptied, deleter);
    context.tasks().await();
  }

  private void makeAnew(MergedFiles.Output output, List<MergeAudit.Claim> left, Deleter deleter)
      throws StoreException {
    JobSpec job = context.job();
    Traits traits = context.target().traits();
    // The trash takes a file by renaming it, and readers must not find this one missing meanwhile.
    if (job.deleting().useTrash()
        && traits.realDirectories()
        && traits.isRemote()
        && job.backupDirectory() == null
        && !job.dryRun()) {
      StoreException failure;
      try {
        Item copy = outputs.duplicate(output.file());
        failure = deleter.deleteUnreported(List.of(copy)).get(copy.name());
      } catch (StoreException e) {
        failure = e;
      }
      if (failure != null) {
        report(output, failure);
        updater.decide(output, left);
        return;
      }
    }
    updater.makeAnew(output, left, () -> report(output, null));
  }

  /** A record outlasts its file, which would otherwise pass for an ordinary one. */
  private void delete(List<MergedFiles.Output> files, Deleter deleter) throws StoreException {
    Map<String, StoreException> failures =
        deleter.deleteUnreported(files.stream().map(MergedFiles.Output::file).toList());
    List<Item> orphans = new ArrayList<>();
    for (MergedFiles.Output output : files) {
      Catalog.Held record = catalog.target(output.record());
      report(output, failures.get(output.name()));
      if (!failures.containsKey(output.name()) && record != null) {
        context.ledger().index().forget(output.name());
        records.cache.forget(record.item());
        orphans.add(record.item());
      }
    }
    // The next run finds a record that stays to be untrue, and removes it.
    deleter.deleteUnreported(orphans);
  }

  /** Gives each of a file's inputs that are gone its outcome. */
  private void report(MergedFiles.Output output, @Nullable StoreException failure) {
    try {
      for (Item input : records.gone.in(output.file())) {
        long size = input.entry().size();
        String held = "It still holds " + input.name() + ", which is gone from the source.";
        context.report(
            failure == null
                ? Outcome.of(Action.DELETED, input.name(), "", input.uri(), size)
                : Outcome.failure(input.name(), "", input.uri(), size, failure.adding(held)));
      }
    } catch (StoreException catalogIsBroken) {
      // The job's next query fails the same way.
    }
  }
}
