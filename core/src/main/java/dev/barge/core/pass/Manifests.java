package dev.barge.core.pass;

import dev.barge.core.list.Item;
import dev.barge.core.list.Stores;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.read.InputFiles;
import dev.barge.core.write.SmallFiles;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import org.jspecify.annotations.Nullable;

/** Looks at manifests in any store, and fetches them. */
final class Manifests {
  static final String NO_ROOM = "cannot keep a manifest here";

  private Manifests() {}

  /** Why a place cannot take a manifest, or null. Asked before the job spends days on its way. */
  static @Nullable String problemWith(PassContext context, Stores.Lookup place)
      throws StoreException {
    Entry there = place.entry();
    if (place.location().endsInSlash() || (there != null && !there.isFile())) {
      return "it is a directory. Name a file";
    }
    if (there != null && there.size() > 0 && !isManifest(context, place.store(), there)) {
      return "a file that is no manifest has this name, and is not replaced. Choose another";
    }
    return place.store().nameProblem("", place.path());
  }

  static TempFile fetch(PassContext context, Location location) throws StoreException {
    return SmallFiles.download(
        context.targetStores, context.targetStores.lookUp(location), NO_ROOM);
  }

  private static boolean isManifest(PassContext context, Store store, Entry file)
      throws StoreException {
    ByteRange start = new ByteRange(0, Math.min(file.size(), ManifestReader.TELLING_BYTES));
    return ManifestReader.startsAManifest(
        InputFiles.range(context.tasks, Item.unnamed(store, file), start));
  }
}
