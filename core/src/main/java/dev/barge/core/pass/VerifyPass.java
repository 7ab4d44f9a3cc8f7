package dev.barge.core.pass;

import dev.barge.core.execute.IdentityTransform;
import dev.barge.core.execute.TreeTransform;
import dev.barge.core.execute.WriteGuard;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Tree;
import dev.barge.core.manifest.ManifestHeader;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.Diff;
import dev.barge.core.plan.RecordedState;
import dev.barge.core.plan.VerifyPolicy;
import dev.barge.core.select.Filter;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.verify.Verifier;
import dev.barge.store.Location;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass of a verification, against the sources or against a manifest. It trusts no ledger. */
final class VerifyPass {
  private final PassContext context;
  private final JobSpec job;

  /** Lists the two sides, anew for each walk. */
  private interface Listings {
    TreeTransform open(Coverage coverage, Restart restart, TargetNotes notes) throws StoreException;
  }

  VerifyPass(PassContext context) {
    this.context = context;
    this.job = context.job;
  }

  /** Returns why not all of it was even tried, if so. */
  @Nullable StoreException run() throws StoreException {
    Location manifest = job.manifest();
    if (manifest != null) {
      try (TempFile file = Manifests.fetch(context, manifest)) {
        return verifyManifest(file.path(), manifest.toString());
      }
    }
    Filter filter =
        context.scope.isAll() ? job.filter() : job.filter().narrowedTo(context.scope.selection());
    Placement placement = context.place(context.features.sourcesToVerify(), job.into(), filter);
    return verify(
        placement,
        filter,
        job.checking().allowExtra(),
        (coverage, restart, notes) ->
            context.features.treeToVerify(placement, coverage, restart, notes));
  }

  private @Nullable StoreException verifyManifest(Path file, String uri) throws StoreException {
    ManifestHeader header;
    try (ManifestReader reader = ManifestReader.open(file, uri)) {
      header = reader.header();
      reader.requireWhole();
    }
    Placement whole = context.wholeTarget("");
    Tree tree = whole.counterparts().get(0);
    List<Tree> listed =
        List.of(
            new Tree(
                tree.store(), tree.root(), tree.name(), header.selection().and(tree.selection())));
    Placement placement =
        new Placement(
            whole.target(),
            whole.directory(),
            whole.existing(),
            List.of(),
            listed,
            whole.mirrorsDirectory(),
            tree.uri() + " against the manifest " + uri);
    // To a manifest, merged files and their records are files like any other.
    return verify(
        placement,
        job.filter(),
        job.checking().allowExtra() || header.covers() == ManifestHeader.Covers.SOME,
        (coverage, restart, notes) ->
            new IdentityTransform(
                placement,
                ManifestReader.open(file, uri)
                    .within(job.filter().inTarget())
                    .asSources(placement.target()),
                context.lister.restartingBy(restart).open(listed),
                WriteGuard.NONE));
  }

  private @Nullable StoreException verify(
      Placement placement, Filter filter, boolean allowExtra, Listings listings)
      throws StoreException {
    context.useWorkers(placement);
    Store target = placement.target();
    Path state = context.openStateDirectory();
    TargetNotes notes = context.openNotes(state, target);
    Coverage covered = context.coverage(filter, placement, state, notes);
    Coverage coverage = placement.sources().isEmpty() ? covered.takingAll() : covered;
    context.start(placement.description(), state, null);
    while (true) {
      Restart restart = new Restart();
      try (TreeTransform tree = listings.open(coverage, restart, notes)) {
        Verifier verifier =
            new Verifier(
                context.tasks, placement, job.checking(), context.progress, notes, context::record);
        new Diff(
                tree.apply(),
                coverage,
                RecordedState.none(target),
                new VerifyPolicy(target, allowExtra),
                verifier,
                restart)
            .run(context.progress);
        context.tasks.queue().awaitIdle();
      } catch (StoreException e) {
        return context.endEarly(e);
      }
      Restart.Request again = restart.requested();
      if (again == null) {
        return context.end(null);
      }
      if (!again.routine() || context.summary().problems() > 0) {
        context.notice(again.cause() + ", so what was found so far does not count. Starting over.");
      }
      context.progress.restart(false);
    }
  }
}
