package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.incremental.SnapshotSource;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Tree;
import dev.barge.core.manifest.Expected;
import dev.barge.core.manifest.ManifestHeader;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.merging.MergeDetector;
import dev.barge.core.merging.MergeVerification;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.verify.SourceExpectations;
import dev.barge.core.verify.Verifier;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;

/** Runs a verification, against the sources or against a manifest. */
public final class VerifyPass {
  private final PassContext context;
  private final Job job;

  /** Opens what the target should hold, anew for each pass. */
  private interface Expectations {
    Expected.Sequence open(Coverage coverage, MergeDetector guard) throws StoreException;
  }

  public VerifyPass(PassContext context) {
    this.context = context;
    this.job = context.job;
  }

  public Result run() throws StoreException {
    Location manifest = job.manifest();
    if (manifest == null) {
      Placement placement = context.place(sources(), job.into(), job.filter());
      return verify(
          placement,
          job.checking(),
          (coverage, guard) ->
              new SourceExpectations(
                  new Lookahead(guard.sources(context.lister)), coverage, placement.target()));
    }
    Path file = Manifests.fetch(context, manifest);
    try {
      return verifyManifest(file, manifest.toString());
    } finally {
      Manifests.discard(file);
    }
  }

  private List<Location> sources() throws StoreException {
    SnapshotOptions options = job.snapshot();
    if (options == null) {
      return job.sources();
    }
    SnapshotSource source = new SnapshotSource(job, context.tasks, context.sourceStores);
    if (options.to() != null) {
      return List.of(source.toVerify(null, context::notice));
    }
    try (PairState state = new PairState(context)) {
      return List.of(source.toVerify(state.ledger(), context::notice));
    }
  }

  private Result verifyManifest(Path file, String uri) throws StoreException {
    ManifestHeader header;
    try (ManifestReader reader = ManifestReader.open(file, uri)) {
      header = reader.header();
      reader.requireWhole();
    }
    Placement whole = context.wholeTarget("");
    Tree tree = whole.counterparts().get(0);
    Placement placement =
        new Placement(
            whole.target(),
            whole.directory(),
            whole.existing(),
            List.of(),
            List.of(
                new Tree(
                    tree.store(),
                    tree.root(),
                    tree.name(),
                    header.selection().and(tree.selection()))),
            whole.mirrorsDirectory(),
            tree.uri() + " against the manifest " + uri);
    Verifier.Options asked = job.checking();
    Verifier.Options options =
        new Verifier.Options(
            asked.shareToRead(),
            asked.sampled(),
            asked.allowExtra() || header.covers() == ManifestHeader.Covers.SOME,
            asked.contentType());
    return verify(
        placement,
        options,
        (coverage, guard) -> ManifestReader.open(file, uri).within(job.filter().inTarget()));
  }

  /** To a manifest, merged files and their records are files like any other. */
  private Cursor counterparts(Placement placement, Coverage coverage, MergeDetector guard) {
    return job.manifest() != null
        ? context.lister.open(placement.counterparts())
        : guard.counterparts(context.lister, coverage, /* deletes= */ false);
  }

  private Result verify(Placement placement, Verifier.Options options, Expectations expectations)
      throws StoreException {
    context.engageCluster(placement);
    Path state = context.openState();
    try (TargetNotes notes =
        TargetNotes.open(state, placement.target(), /* readOnly= */ false, context::notice)) {
      Coverage coverage = context.coverage(job.filter(), placement, state, notes);
      context.start(new Listener.Start(placement.description(), state, null));
      boolean reshaped = !job.transforms().isPlain();
      while (true) {
        Verifier verifier =
            new Verifier(
                context.tasks,
                placement,
                coverage,
                options,
                context.progress,
                notes,
                context::record);
        try (Ledger none = Ledger.none()) {
          if (reshaped) {
            try (MergeVerification verification =
                new MergeVerification(
                    context.pass(
                        placement, coverage, context.lister, notes, none, context::record))) {
              verification.run(verifier);
            }
          } else {
            MergeDetector guard =
                new MergeDetector(placement, context.tasks, notes, none, job.kind());
            try (Expected.Sequence expected = expectations.open(coverage, guard);
                Lookahead target = new Lookahead(counterparts(placement, coverage, guard))) {
              verifier.run(expected, target);
            }
          }
          return context.end(null);
        } catch (MergeDetector.MergedTarget e) {
          context.tasks.scheduler().awaitIdle();
          reshaped = true;
          if (context.progress.summary().problems() > 0) {
            context.notice(
                "The target has merged files, so what was found so far does not count. Starting over.");
          }
          context.progress.restart(false);
        } catch (Lister.OutOfOrder e) {
          context.tasks.scheduler().awaitIdle();
          context.notice(
              "A listing came out of order, so what was found so far does not count. Starting over.");
          context.progress.restart(false);
        } catch (StoreException e) {
          return context.endEarly(e);
        }
      }
    }
  }
}
