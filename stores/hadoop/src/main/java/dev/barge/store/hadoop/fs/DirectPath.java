package dev.barge.store.hadoop.fs;

import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.util.Optional;

/**
 * A path of a view in the store of the HDFS that is mounted there, which takes fewer calls than
 * Hadoop's interface.
 *
 * @param shown the URI in the view, by which failures name it
 */
public record DirectPath(Store store, String path, String shown) {
  /** Its entries have the store's paths. */
  FsAdapter.Pages list() {
    Listing listing = store.children(path);
    return () -> asShown(() -> Optional.ofNullable(listing.nextPage())).orElse(null);
  }

  Download read(Entry file, ByteRange range) throws StoreException {
    Download download = asShown(() -> store.read(file.at(path), range));
    return Download.of(
        download.details(),
        (buffer, offset, length) -> asShown(() -> download.read(buffer, offset, length)),
        download::close);
  }

  Details provenDetails(Entry file) throws StoreException {
    return asShown(() -> store.provenDetails(file.at(path)));
  }

  void confirmUnchanged(Entry file) throws StoreException {
    asShown(
        () -> {
          store.confirmUnchanged(file.at(path));
          return true;
        });
  }

  Receipt write(NewFile file, Payload content) throws StoreException {
    return asShown(() -> store.write(file.at(path), content));
  }

  private <T> T asShown(StoreCall<T> call) throws StoreException {
    try {
      return call.run();
    } catch (StoreException e) {
      throw e.subject().equals(store.uri(path)) ? e.about(shown) : e;
    }
  }
}
