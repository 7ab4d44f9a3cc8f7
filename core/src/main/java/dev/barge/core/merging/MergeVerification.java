package dev.barge.core.merging;

import dev.barge.core.execute.TreeTransform;
import dev.barge.core.list.Item;
import dev.barge.core.plan.DiffInput;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Objects;

/** Verifies the merged files of a target, and leaves the others to the walk. */
public final class MergeVerification implements TreeTransform {
  private final MergeContext context;
  private final Catalog catalog;
  private final MergedFiles records;
  private final UnmergedFiles unmerged;

  public MergeVerification(MergeContext context) throws StoreException {
    this.context = context;
    this.catalog = new Catalog(context);
    this.records = new MergedFiles(context, catalog);
    this.unmerged = new UnmergedFiles(context, catalog, records);
  }

  @Override
  public DiffInput apply() throws StoreException {
    CatalogLoader loader = new CatalogLoader(context, catalog);
    loader.listSources(context.progress());
    if (!context.restart().isRequested()) {
      loader.listTarget(context.placement().existing() != null);
      records.load();
      MergeAudit audit = new MergeAudit(context, catalog, records);
      audit.run();
      records.outputs("1").forEach(output -> judge(output, audit.claimsOn(output)));
      unmerged.plan(/* untouched= */ false, directory -> {});
    }
    return unmerged.sides(context.placement());
  }

  private void judge(MergedFiles.Output output, List<MergeAudit.Claim> claims)
      throws StoreException {
    Verification proof = output.proof();
    boolean faulty = proof == null;
    for (MergeAudit.Claim claim : claims) {
      boolean differs = proof == null || claim.verdict().differs();
      boolean unchecked =
          proof == Verification.NONE || claim.verdict() == MergeAudit.Finding.UNCHECKED;
      boolean reported =
          catalog.report(
              differs ? Action.DIFFERENT : unchecked ? Action.UNCHECKED : Action.MATCHED,
              claim.file(),
              output.name(),
              differs || unchecked ? Verification.NONE : Verification.READ_BACK,
              differs || unchecked ? null : claim.content().checksum());
      faulty |= reported && differs;
    }
    Item file = output.file();
    long size = file.entry().size();
    if (faulty) {
      context.notes().foundDifferent(file.entry());
    }
    long gone = context.job().checking().allowExtra() ? 0 : records.gone.countIn(output.name());
    if (gone > 0) {
      Action action = gone == output.header().members() ? Action.EXTRA : Action.DIFFERENT;
      context.notes().foundNameMismatch(file.entry().path());
      context.report(Outcome.of(action, output.name(), "", file.uri(), size));
      return;
    }
    // With none of its inputs left, only its record can speak for it.
    if (claims.isEmpty() && catalog.source(output.name()) == null && unmerged.covers(file)) {
      context.progress().foundFile(size);
      context.progress().done(size);
      Action action =
          proof == null
              ? Action.DIFFERENT
              : proof == Verification.NONE ? Action.UNCHECKED : Action.MATCHED;
      context.report(
          Outcome.of(action, output.name(), "", file.uri(), size)
              .verified(
                  Objects.requireNonNullElse(proof, Verification.NONE),
                  action == Action.MATCHED ? output.header().crc32c() : null));
    }
  }

  @Override
  public void close() {
    context.tasks().queue().awaitIdle();
    catalog.close();
  }
}
