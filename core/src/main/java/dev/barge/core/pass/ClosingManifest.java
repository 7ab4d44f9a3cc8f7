package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.manifest.ManifestHeader;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.manifest.ManifestWriter;
import dev.barge.core.names.KeyRange;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Summary;
import dev.barge.core.select.Filter;
import dev.barge.core.text.FileTally;
import dev.barge.core.write.SmallFiles;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the manifest of the tree that a copying job has finished. */
final class ClosingManifest {
  private final PassContext context;
  private final Preflight preflight;
  private final ResolvedJob resolved;

  ClosingManifest(ResolvedJob resolved) {
    this.resolved = resolved;
    this.context = resolved.context;
    this.preflight = resolved.preflight;
  }

  /** {@code oneForEach} says that the target should have a file for each of the source's. */
  void write(Stores.Lookup spot, boolean oneForEach) throws StoreException {
    Placement placement = includingMoved(resolved.whole);
    try (TempFile scratch = TempFile.create(Manifests.NO_ROOM);
        TempFile earlier = earlierProof()) {
      ManifestWriter.Tally tally = gather(placement, earlier, scratch.path());
      Summary summary = context.progress.summary();
      long files = tally.listed();
      if (oneForEach && files + tally.leftOut() < summary.copied() + summary.skipped()) {
        throw StoreException.failed(
            placement.target().uri(placement.directory()),
            "lost files while the job ran. Run again.");
      }
      // A manifest names private files, so it is private itself.
      SmallFiles.upload(context.targetStores, scratch.path(), spot, 0600);
      context.notice(
          "Manifest of " + FileTally.files(files) + ": " + spot.store().uri(spot.path()));
    } catch (StoreException e) {
      throw e.adding("No manifest was written.");
    }
  }

  /**
   * The manifest that a move is about to replace. The sources that it lists are gone, so the target
   * must not be taken at its word. With no index, a job cannot tell its own changes from damage.
   */
  private @Nullable TempFile earlierProof() throws StoreException {
    Location location = Objects.requireNonNull(context.job.manifest());
    Entry there =
        context.job.kind() == JobSpec.Kind.MOVE && resolved.ledger.index().remembers()
            ? context.targetStores.lookUp(location).entry()
            : null;
    return there == null || there.size() == 0 ? null : Manifests.fetch(context, location);
  }

  private ManifestWriter.Tally gather(Placement placement, @Nullable TempFile earlier, Path scratch)
      throws StoreException {
    List<Tree> trees = finishedTrees(placement);
    List<String> names =
        trees.stream().map(tree -> Names.withoutSlash(tree.name())).distinct().toList();
    Filter filter = resolved.coverage.filter();
    ManifestHeader.Covers covers =
        filter.listsNames() || filter.goesByUris()
            ? ManifestHeader.Covers.SOME
            : placement.mirrorsDirectory()
                ? ManifestHeader.Covers.ALL
                : names.contains("") ? ManifestHeader.Covers.SOME : ManifestHeader.Covers.NAMES;
    ManifestHeader header =
        new ManifestHeader(
            placement.target().uri(placement.directory()), filter.rules(), covers, names);
    while (true) {
      Restart restart = new Restart();
      try (Cursor target = context.lister.restartingBy(restart).open(trees);
          ManifestReader before =
              earlier == null
                  ? null
                  : ManifestReader.open(earlier.path(), String.valueOf(context.job.manifest()))) {
        ManifestReader kept =
            before != null && before.header().target().equals(header.target())
                ? before.within(header.selection())
                : null;
        ManifestWriter.Tally tally =
            new ManifestWriter(
                    context.tasks,
                    resolved.coverage,
                    resolved.ledger.index().open(KeyRange.ALL, null),
                    kept)
                .write(header, placement.description(), target, scratch);
        if (!restart.isRequested()) {
          return tally;
        }
      }
    }
  }

  /** What the target has now in each source's place. */
  private List<Tree> finishedTrees(Placement placement) throws StoreException {
    List<Tree> trees = new ArrayList<>();
    for (Tree source :
        placement.sources().isEmpty() ? placement.counterparts() : placement.sources()) {
      Entry root = context.tasks.stat(placement.target(), placement.directory() + source.name());
      if (root != null) {
        trees.add(new Tree(placement.target(), root, source.name(), source.selection()));
      }
    }
    return trees.size() > 1 ? withoutOverlap(trees) : trees;
  }

  /** A glob may match in the target what another source put there, so one listing serves all. */
  private static List<Tree> withoutOverlap(List<Tree> trees) {
    List<Tree> globs = trees.stream().filter(tree -> tree.name().isEmpty()).toList();
    if (globs.isEmpty()) {
      return trees;
    }
    List<Selection> selections = new ArrayList<>();
    for (Tree tree : trees) {
      Set<String> name = Set.of(Names.withoutSlash(tree.name()));
      selections.add(
          tree.name().isEmpty()
              ? tree.selection()
              : Selection.union(name, List.of()).and(tree.selection()));
    }
    Tree first = globs.get(0);
    return List.of(
        new Tree(first.store(), first.root(), "", Selection.union(Set.of(), selections)));
  }

  /** The placement with the sources that earlier runs moved away. */
  private Placement includingMoved(Placement placement) throws StoreException {
    JobSpec job = context.job;
    if (!preflight.lacksSources() || (job.sources().size() == 1 && !job.into())) {
      return placement;
    }
    List<Tree> trees = new ArrayList<>(placement.sources());
    for (Location source : job.sources()) {
      if (!preflight.sources().contains(source)) {
        trees.add(copyOf(source, placement));
      }
    }
    return new Placement(
        placement.target(),
        placement.directory(),
        placement.existing(),
        trees,
        List.of(),
        false,
        placement.description());
  }

  /** What a source that is gone became; all of the target, where that can no longer be told. */
  private Tree copyOf(Location moved, Placement placement) throws StoreException {
    Store target = placement.target();
    String name = context.sourceStores.typedName(moved);
    Entry copy = context.tasks.statIfPossible(target, placement.directory() + name);
    if (copy != null) {
      return new Tree(
          target, copy, copy.isDirectory() ? name + "/" : name, preflight.filter().inTarget());
    }
    Selection glob =
        Objects.requireNonNullElse(
            OrNull.ifMissing(() -> context.sourceStores.find(moved).glob()), Selection.ALL);
    Entry root = Entry.directory(placement.directory(), 0, null);
    return new Tree(target, root, "", glob.and(preflight.filter().inTarget()));
  }
}
