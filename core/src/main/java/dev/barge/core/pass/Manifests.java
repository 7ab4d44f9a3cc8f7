package dev.barge.core.pass;

import dev.barge.core.list.Item;
import dev.barge.core.list.Stores;
import dev.barge.core.manifest.ManifestReader;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.core.state.Ledger;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Access;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gets manifests to and from any store, by way of a private temporary file. */
public final class Manifests {
  private Manifests() {}

  /** Where a manifest is to go. */
  public record Spot(Store store, String path) {}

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

  static void put(PassContext context, Path file, Spot spot) throws StoreException {
    Store store = spot.store();
    if (store.traits().realDirectories()) {
      context
          .tasks
          .retrier()
          .run(
              store.uri(spot.path()),
              attempt -> store.createDirectory(Names.parent(spot.path()), null));
    }
    transfer(context, context.targetStores.lookUp(Location.local(file.toString())), spot);
  }

  /** Copies a manifest to a temporary file, which the caller discards. */
  static Path fetch(PassContext context, Location location) throws StoreException {
    Stores.Place from = context.targetStores.lookUp(location);
    Path scratch = scratchFile();
    try {
      Stores.Place to = context.targetStores.lookUp(Location.local(scratch.toString()));
      transfer(context, from, new Spot(to.store(), to.path()));
      return scratch;
    } catch (StoreException e) {
      discard(scratch);
      throw e;
    }
  }

  private static void transfer(PassContext context, Stores.Place from, Spot to)
      throws StoreException {
    // It names private files, so it is private itself.
    transfer(context.tasks, from, to, 0600);
  }

  /** The copy has no permission that the mode lacks. */
  public static void transfer(TaskGroup tasks, Stores.Place from, Spot to, int mode)
      throws StoreException {
    Entry file = from.entry();
    if (file == null || !file.isFile()) {
      throw new StoreException(
          StoreException.Kind.NOT_FOUND,
          from.location().toString(),
          "no such file. Check the path.");
    }
    try (Ledger none = Ledger.none()) {
      Destination destination =
          new Destination(
              tasks, to.store(), new Progress(), none.uploads(), none.owner(), /* durable= */ true);
      Entry closed =
          Entry.file(
              file.path(),
              file.size(),
              file.modifiedMillis(),
              file.version(),
              new Access(mode, null));
      Threads.await(
          FileWrite.start(
              destination,
              new Item("", closed, from.store(), true),
              to.path(),
              tasks.statFile(to.store(), to.path())));
    }
  }

  public static Path scratchFile() throws StoreException {
    try {
      return Files.createTempFile("barge-", ".manifest");
    } catch (IOException e) {
      throw StoreException.noScratchSpace("cannot keep a manifest here", e);
    }
  }

  public static void discard(Path scratch) {
    try {
      Files.deleteIfExists(scratch);
    } catch (IOException ignored) {
      // It is private, and among the temporary files.
    }
  }
}
