package dev.barge.core.pass;

import dev.barge.core.list.Stores;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.write.SmallFiles;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gets manifests to and from any store, by way of a private temporary file. */
public final class Manifests {
  static final String NO_ROOM = "cannot keep a manifest here";

  /** A manifest names private files, so it is private itself. */
  private static final int PRIVATE = 0600;

  private Manifests() {}

  /** Why a place cannot take a manifest, or null. Asked before the job spends days on its way. */
  static @Nullable String problemWith(PassContext context, Stores.Place place)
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

  private static boolean isManifest(PassContext context, Store store, Entry file)
      throws StoreException {
    byte[] start = new byte[(int) Math.min(file.size(), ManifestReader.TELLING_BYTES)];
    context
        .tasks
        .retrier()
        .run(
            store.uri(file.path()),
            attempt -> {
              try (Download download = store.read(file, new ByteRange(0, start.length))) {
                for (int filled = 0; filled < start.length; ) {
                  int count = download.read(start, filled, start.length - filled);
                  if (count < 0) {
                    throw StoreException.changed(store.uri(file.path()));
                  }
                  filled += count;
                }
              }
            });
    return ManifestReader.startsAManifest(start);
  }

  static void put(PassContext context, Path file, Store.Place spot) throws StoreException {
    Store store = spot.store();
    if (store.traits().realDirectories()) {
      context
          .tasks
          .retrier()
          .run(
              store.uri(spot.path()),
              attempt -> store.createDirectory(Names.parent(spot.path()), null));
    }
    SmallFiles.copy(
        context.tasks, context.targetStores.lookUp(Location.local(file.toString())), spot, PRIVATE);
  }

  /** Copies a manifest to a temporary file. */
  static TempFile fetch(PassContext context, Location location) throws StoreException {
    Stores.Place from = context.targetStores.lookUp(location);
    TempFile file = TempFile.create(NO_ROOM);
    try {
      Stores.Place to = context.targetStores.lookUp(Location.local(file.path().toString()));
      SmallFiles.copy(context.tasks, from, new Store.Place(to.store(), to.path()), PRIVATE);
      return file;
    } catch (StoreException e) {
      file.close();
      throw e;
    }
  }
}
