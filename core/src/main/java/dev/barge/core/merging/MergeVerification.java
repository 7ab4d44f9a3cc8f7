package dev.barge.core.merging;

import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.manifest.Expected;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.transform.Recompression;
import dev.barge.core.verify.SourceExpectations;
import dev.barge.core.verify.Verifier;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Verifies a target that has merged or recompressed files. */
public final class MergeVerification implements AutoCloseable {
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

  /**
   * The verifier is given all that was copied as it is. Returns when every file has its outcome.
   */
  public void run(Verifier verifier) throws StoreException {
    CatalogLoader loader = new CatalogLoader(pass, catalog);
    loader.listSources();
    loader.listTarget(pass.placement().existing() != null);
    records.load();
    Audit audit = new Audit(pass, catalog, records);
    audit.run();
    TempDatabase.Scan<MergedFiles.Output> outputs = records.outputs("1");
    for (MergedFiles.Output output = outputs.next(); output != null; output = outputs.next()) {
      judge(output, audit.membersOf(output.name()));
    }
    unmerged.plan(/* untouched= */ false, directory -> {});
    TempDatabase.Scan<UnmergedFiles.Rest> converted = unmerged.all("converted");
    for (UnmergedFiles.Rest file = converted.next(); file != null; file = converted.next()) {
      compare(file.item());
    }
    try (Expected.Sequence expected =
            new SourceExpectations(
                new Lookahead(unmerged.sources("NOT converted")), pass.coverage(), pass.target());
        Lookahead target = new Lookahead(unmerged.counterparts())) {
      verifier.run(expected, target);
    }
    pass.awaitIdle();
  }

  private void judge(MergedFiles.Output output, List<Audit.Claim> claims) throws StoreException {
    Verification proof = output.proof();
    boolean any = false;
    boolean faulty = proof == null;
    for (Audit.Claim claim : claims) {
      Audit.Verdict verdict = claim.verdict();
      any |= verdict != Audit.Verdict.REUSED;
      if (verdict != Audit.Verdict.REUSED
          && catalog.settle(claim.file().name(), Catalog.Fate.MERGED)) {
        boolean differs =
            proof == null || verdict == Audit.Verdict.GROWN || verdict == Audit.Verdict.CHANGED;
        boolean unchecked = proof == Verification.NONE || verdict == Audit.Verdict.UNCHECKED;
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

  private void compare(Item source) throws StoreException {
    String name = source.name();
    Catalog.Held held = catalog.target(name);
    Verifier.Options checking = pass.job().checking();
    catalog.markInTarget(name, Catalog.Role.SPARED);
    if (held == null || !held.item().entry().isFile()) {
      pass.report(
          held == null ? Action.MISSING : Action.DIFFERENT, source, name, Verification.NONE, null);
    } else if (checking.sampled()
        && ThreadLocalRandom.current().nextDouble() >= checking.shareToRead()) {
      pass.report(Action.UNCHECKED, source, name, Verification.NONE, null);
    } else {
      Consumer<Exception> failed =
          failure -> {
            pass.progress().done(source.entry().size());
            pass.outcomes()
                .accept(
                    Outcome.failure(
                        name,
                        source.uri(),
                        pass.uri(name),
                        source.entry().size(),
                        StoreException.explaining(source.uri(), failure)));
          };
      pass.submit(
          () ->
              Recompression.compare(
                  pass.tasks(),
                  source,
                  held.item(),
                  equal -> compared(source, held.item(), equal, failed),
                  failed));
    }
  }

  private void compared(Item source, Item copy, boolean equal, Consumer<Exception> failed) {
    try {
      if (!equal) {
        pass.notes().foundDifferent(copy.entry());
      }
      pass.report(
          equal ? Action.MATCHED : Action.DIFFERENT,
          source,
          source.name(),
          Verification.READ_BACK,
          null);
    } catch (StoreException e) {
      failed.accept(e);
    }
  }

  @Override
  public void close() {
    pass.tasks().scheduler().awaitIdle();
    catalog.close();
  }
}
