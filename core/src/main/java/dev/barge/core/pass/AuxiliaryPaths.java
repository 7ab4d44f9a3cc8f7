package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a job's backups and manifest go, if it has any. Both must stay apart from the data. */
record AuxiliaryPaths(@Nullable String backupDirectory, Stores.@Nullable Lookup manifest) {
  /** Refuses a place that will not do. Writes nothing. */
  static AuxiliaryPaths admit(PassContext context, Placement placement) throws StoreException {
    for (Path file : context.job.ownFiles()) {
      if (isCopiedTo(context, context.targetStores.lookUp(file), placement)) {
        throw StoreException.invalid(
            file.toString(),
            "cannot be a report or the log: part of the source goes there. Choose another name.");
      }
    }
    return new AuxiliaryPaths(admitBackups(context, placement), admitManifest(context, placement));
  }

  /** Those that are in the target's store. */
  List<String> pathsIn(Store target) {
    List<String> paths = new ArrayList<>();
    if (backupDirectory != null) {
      paths.add(backupDirectory);
    }
    if (manifest != null && manifest.store().identity().equals(target.identity())) {
      paths.add(manifest.path());
    }
    return paths;
  }

  /** The directory for backups, which must be in the target's store and apart from the data. */
  private static @Nullable String admitBackups(PassContext context, Placement placement)
      throws StoreException {
    Location location = context.job.backupDirectory();
    if (location == null) {
      return null;
    }
    Stores.Lookup place = context.targetStores.lookUp(location);
    String path = Names.asDirectory(place.path());
    String problem = null;
    if (!place.store().identity().equals(placement.target().identity())) {
      problem = "is not in the target's bucket or file system";
    } else if (place.entry() != null && !place.entry().isDirectory()) {
      problem = "is a file";
    } else if (placement.directory().startsWith(path)) {
      problem = "is or holds the target";
    } else if (isCopiedTo(context, place, placement)) {
      problem = "is where part of the source goes";
    }
    for (Tree source : placement.sources()) {
      if (source.overlaps(place.store(), path)) {
        problem = "overlaps the source";
      }
    }
    if (problem != null) {
      throw StoreException.invalid(
          location.toString(), "cannot be the --backup-dir, since it " + problem + ".");
    }
    return path;
  }

  private static Stores.@Nullable Lookup admitManifest(PassContext context, Placement placement)
      throws StoreException {
    JobSpec job = context.job;
    Location location = job.manifest();
    if (location == null) {
      return null;
    }
    if (!job.transforms().isPlain()
        && !(placement.mirrorsDirectory() && job.filter().rules().isEmpty())) {
      throw StoreException.invalid(
          "--manifest",
          "with %s needs one source directory and no filters, since the target's files get other names."
              .formatted(job.transforms().option()));
    }
    Stores.Lookup place = context.targetStores.lookUp(location);
    RawCopies.refusePlaintext(place);
    String problem =
        isCopiedTo(context, place, placement)
            ? "part of the source goes there. Choose another name"
            : Manifests.problemWith(context, place);
    if (problem != null) {
      throw StoreException.invalid(location.toString(), "cannot be the manifest: " + problem + ".");
    }
    return place;
  }

  /** Whether a file or directory of a source is to be copied to this place. */
  private static boolean isCopiedTo(PassContext context, Stores.Lookup place, Placement placement)
      throws StoreException {
    if (!place.store().identity().equals(placement.target().identity())
        || !place.path().startsWith(placement.directory())) {
      return false;
    }
    String name = place.path().substring(placement.directory().length());
    for (Tree source : placement.sources()) {
      if (name.equals(Names.withoutSlash(source.name()))) {
        return true;
      }
      if (source.root().isDirectory() && name.startsWith(source.name())) {
        String path = source.root().path() + name.substring(source.name().length());
        Entry rival = context.tasks.statIfPossible(source.store(), path);
        if (rival != null
            && (rival.isDirectory()
                ? source.selection().mayContain(name + "/")
                : source.selection().selects(name))) {
          return true;
        }
      }
    }
    return false;
  }
}
