package dev.barge.core.merging;

import dev.barge.core.execute.TreeTransform;
import dev.barge.core.plan.Sides;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Objects;

/** Verifies the merged files of a target, and leaves the others to the walk. */
public final class MergeVerification implements TreeTransform {
  private final MergeContext pass;
  private final Catalog catalog;
  private final MergedFiles records;
  private final UnmergedFiles unmerged;

  public MergeVerification(MergeContext pass) throws StoreException {
    this.pass = pass;
    this.catalog = new Catalog();
    this.records = new MergedFiles(pass, catalog);
    this.unmerged = new UnmergedFiles(pass, catalog, records);
  }

  @Override
  public Sides apply() throws StoreException {
    CatalogLoader loader = new CatalogLoader(pass, catalog);
    loader.listSources();
    if (!pass.restart().isRequested()) {
      loader.listTarget(pass.placement().existing() != null);
      records.load();
      Audit audit = new Audit(pass, catalog, records);
      audit.run();
      TempDatabase.Scan<MergedFiles.Output> outputs = records.outputs("1");
      for (MergedFiles.Output output = outputs.next(); output != null; output = outputs.next()) {
        judge(output, audit.membersOf(output.name()));
      }
      unmerged.plan(/* untouched= */ false, directory -> {});
    }
    return unmerged.sides(pass.placement());
  }

  private void judge(MergedFiles.Output output, List<Audit.Claim> claims) throws StoreException {
    Verification proof = output.proof();
    boolean any = false;
    boolean faulty = proof == null;
    for (Audit.Claim claim : claims) {
      Audit.Finding verdict = claim.verdict();
      any |= verdict != Audit.Finding.REUSED;
      if (verdict != Audit.Finding.REUSED
          && catalog.settle(claim.file().name(), Catalog.Fate.MERGED)) {
        boolean differs =
            proof == null || verdict == Audit.Finding.GROWN || verdict == Audit.Finding.CHANGED;
        boolean unchecked = proof == Verification.NONE || verdict == Audit.Finding.UNCHECKED;
        faulty |= differs;
        pass.report(
            differs ? Action.DIFFERENT : unchecked ? Action.UNCHECKED : Action.MATCHED,
            claim.file(),
            output.name(),
            differs || unchecked ? Verification.NONE : Verification.READ_BACK,
            differs || unchecked ? null : claim.content().checksum());
      }
    }
    if (faulty) {
      pass.notes().foundDifferent(output.file().entry());
    }
    long gone = pass.job().checking().allowExtra() ? 0 : records.gone().countIn(output.name());
    if (gone > 0) {
      Action action = gone == output.header().members() ? Action.EXTRA : Action.DIFFERENT;
      pass.notes().foundAmiss(output.file().entry().path());
      pass.outcomes()
          .accept(
              Outcome.of(
                  action, output.name(), "", output.file().uri(), output.file().entry().size()));
      return;
    }
    // With none of its inputs left, only its record can speak for it.
    if (!any && catalog.source(output.name()) == null && unmerged.covers(output.file())) {
      long size = output.file().entry().size();
      pass.progress().foundFile(size);
      pass.progress().done(size);
      Action action =
          proof == null
              ? Action.DIFFERENT
              : proof == Verification.NONE ? Action.UNCHECKED : Action.MATCHED;
      pass.outcomes()
          .accept(
              Outcome.of(action, output.name(), "", output.file().uri(), size)
                  .verified(
                      Objects.requireNonNullElse(proof, Verification.NONE),
                      action == Action.MATCHED ? output.header().crc32c() : null));
    }
  }

  @Override
  public void close() {
    pass.tasks().queue().awaitIdle();
    catalog.close();
  }
}
