package dev.barge.core;

import dev.barge.core.list.Cursor;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Tree;
import dev.barge.core.merge.PlainJobs;
import dev.barge.core.merge.ReshapedVerification;
import dev.barge.core.plan.Placement;
import dev.barge.core.plan.Scope;
import dev.barge.core.proof.Expected;
import dev.barge.core.proof.ManifestHeader;
import dev.barge.core.proof.ManifestReader;
import dev.barge.core.proof.SourceExpectations;
import dev.barge.core.proof.Verifier;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.snapshot.SnapshotSource;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;

/** Runs a verification, against the sources or against a manifest. */
final class VerifyRun {
  private final JobContext context;
  private final Job job;

  /** Opens what the target should hold, anew for each pass. */
  private interface Expectations {
    Expected.Sequence open(Scope scope, PlainJobs guard) throws StoreException;
  }

  VerifyRun(JobContext context) {
    this.context = context;
    this.job = context.job;
  }

  Result run() throws StoreException {
    Location manifest = job.manifest();
    if (manifest == null) {
      Placement placement = context.place(sources(), job.into(), job.filter());
      return verify(
          placement,
          job.checking(),
          (scope, guard) ->
              new SourceExpectations(
                  new Lookahead(guard.sources(context.lister)), scope, placement.target()));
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
    SnapshotSource source = new SnapshotSource(job, context.workplace, context.sourceStores);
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
        (scope, guard) -> ManifestReader.open(file, uri).within(job.filter().inTarget()));
  }

  /** To a manifest, merged files and their records are files like any other. */
  private Cursor counterparts(Placement placement, Scope scope, PlainJobs guard) {
    return job.manifest() != null
        ? context.lister.open(placement.counterparts())
        : guard.counterparts(context.lister, scope, /* deletes= */ false);
  }

  private Result verify(Placement placement, Verifier.Options options, Expectations expectations)
      throws StoreException {
    context.engageCluster(placement);
    Path state = context.openState();
    try (TargetNotes notes =
        TargetNotes.open(state, placement.target(), /* readOnly= */ false, context::notice)) {
      Scope scope = context.scope(job.filter(), placement, state, notes);
      context.start(new Listener.Start(placement.description(), state, null));
      boolean reshaped = !job.shape().isPlain();
      while (true) {
        Verifier verifier =
            new Verifier(
                context.workplace,
                placement,
                scope,
                options,
                context.progress,
                notes,
                context::record);
        try (Ledger none = Ledger.none()) {
          if (reshaped) {
            try (ReshapedVerification verification =
                new ReshapedVerification(
                    context.pass(placement, scope, context.lister, notes, none, context::record))) {
              verification.run(verifier);
            }
          } else {
            PlainJobs guard = new PlainJobs(placement, context.workplace, notes, none, job.kind());
            try (Expected.Sequence expected = expectations.open(scope, guard);
                Lookahead target = new Lookahead(counterparts(placement, scope, guard))) {
              verifier.run(expected, target);
            }
          }
          return context.end(null);
        } catch (PlainJobs.MergedTarget e) {
          context.workplace.scheduler().awaitIdle();
          reshaped = true;
          if (context.progress.summary().problems() > 0) {
            context.notice(
                "The target has merged files, so what was found so far does not count. Starting over.");
          }
          context.progress.restart(false);
        } catch (Lister.OutOfOrder e) {
          context.workplace.scheduler().awaitIdle();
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
