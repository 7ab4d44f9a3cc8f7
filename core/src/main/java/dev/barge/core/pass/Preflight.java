package dev.barge.core.pass;

import dev.barge.core.escape.EscapedStore;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.select.Filter;
import dev.barge.core.state.MovedFiles;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places a job that copies, and refuses one that must not run. Writes nothing. */
final class Preflight {

  private final PassContext context;
  private final JobSpec job;
  private List<Location> sources;
  private Filter filter;

  /** The sources are the job's, or the view of a snapshot that stands for them. */
  Preflight(PassContext context, List<Location> sources) {
    this.context = context;
    this.job = context.job;

    this.sources = sources;
    this.filter = job.filter();
  }

  /** The job's filter, narrowed to the names of the pass. */
  Filter filter() {
    return filter;
  }

  /** Places the job anew, for these names alone. */
  Placement narrowTo(Selection names) throws StoreException {
    filter = filter.narrowedTo(names);
    return place();
  }

  /** Whether an earlier run has already moved away some of the sources. */
  boolean lacksSources() {
    return sources.size() < job.sources().size();
  }

  /** Null if an earlier run has already moved everything. */
  @Nullable Placement admit() throws StoreException {
    Placement placement = job.kind() == JobSpec.Kind.MOVE ? placeWhatIsLeft() : place();
    if (placement == null) {
      return null;
    }
    requireWritable(placement.target(), placement.directory());
    requireFitTarget(placement);
    if (job.kind() == JobSpec.Kind.MOVE) {
      for (Tree source : placement.sources()) {
        requireWritable(source.store(), source.root().path());
      }
    }
    if (job.kind() == JobSpec.Kind.MIRROR) {
      requireMirrorable(placement);
    }
    return placement;
  }

  private void requireFitTarget(Placement placement) throws StoreException {
    Store target = placement.target();
    String forBuckets =
        job.writing().contentType().given() != null
            ? "--content-type"
            : job.targetSettings().storageClassOr(null) != null ? "--storage-class" : null;
    if (forBuckets != null && target.traits().realDirectories()) {
      throw StoreException.invalid(forBuckets, "is for a target in an object store. Leave it out.");
    }
    if (job.pipe() != null
        && placement.directory().equals(Names.asDirectory(target.resolve(job.target().path())))) {
      throw StoreException.invalid(
          job.target().toString(), "is a directory, and standard input has no name. Name a file.");
    }
  }

  private static void requireWritable(Store store, String path) throws StoreException {
    if (EscapedStore.bare(store) instanceof ReadOnlyStore readOnly) {
      throw readOnly.refusal(path);
    }
  }

  /** The sources that are still there. */
  List<Location> sources() {
    return sources;
  }

  Placement place() throws StoreException {
    return context.place(sources, job.into() || lacksSources(), filter);
  }

  /**
   * A missing source is an error, unless this very move was cut short after it had deleted that
   * source.
   */
  private @Nullable Placement placeWhatIsLeft() throws StoreException {
    try {
      return place();
    } catch (StoreException e) {
      e.throwUnless(StoreException.Kind.NOT_FOUND);
    }
    List<Location> left = new ArrayList<>();
    for (Location source : sources) {
      try {
        context.place(List.of(source), job.into(), filter);
        left.add(source);
      } catch (StoreException e) {
        if (e.kind() != StoreException.Kind.NOT_FOUND
            || !MovedSources.explain(context.ledger().journal(), source, globBaseExists(source))) {
          throw e;
        }
        context.notice(
            source + " is gone, and is taken to have been moved by the run that did not finish.");
      }
    }
    sources = left;
    return left.isEmpty() ? null : place();
  }

  private boolean globBaseExists(Location source) throws StoreException {
    return OrNull.ifMissing(() -> context.sourceStores.find(source).glob()) != null;
  }

  private void requireMirrorable(Placement placement) throws StoreException {
    if (!placement.mirrorsDirectory() && !job.contents()) {
      throw StoreException.invalid(
          job.sources().get(0).toString(),
          "mirror takes one directory, not a file or a glob. Choose files with --include.");
    }
    String to = placement.directory();
    for (Tree source : placement.sources()) {
      if (source.overlaps(placement.target(), to)) {
        throw StoreException.invalid(
            placement.target().uri(to),
            "overlaps the source " + source.uri() + ". Choose another target.");
      }
    }
  }

  /**
   * Refuses a mirror that would only delete. An emptied source may still hold its trash, and what
   * cannot be listed may hold files.
   */
  void requireFilesToMirror(Placement mirrored, Coverage coverage, MovedFiles moved)
      throws StoreException {
    if (job.deleting().allowEmptySource() || mirrored.counterparts().isEmpty()) {
      return;
    }
    for (Tree source : mirrored.sources()) {
      if (context.lister.hasAny(source, coverage::isUsersFile)) {
        return;
      }
    }
    if (context.lister.hasAny(
        mirrored.counterparts().get(0),
        item ->
            item.isLeaf()
                && !coverage.sparesInTarget(item)
                && !moved.holds(item.entry().path(), null))) {
      throw StoreException.invalid(
          mirrored.sources().get(0).uri(),
          (job.filter().rules().isEmpty() ? "has no files" : "has no files that pass the filters")
              + ", so the mirror would only delete. If that is meant, add --allow-empty-source.");
    }
  }

  /** Whether this is a move whose target is there, and whose sources have no file left for it. */
  boolean isMoveDone(Placement placement) throws StoreException {
    if (job.kind() != JobSpec.Kind.MOVE || placement.existing() == null) {
      return false;
    }
    Selection temporary = Filter.temporary();
    for (Tree source : placement.sources()) {
      if (context.lister.hasAny(
          source,
          item ->
              item.isLeaf() && !Coverage.isStoresOwn(item) && !temporary.selects(item.name()))) {
        return false;
      }
    }
    return true;
  }
}
