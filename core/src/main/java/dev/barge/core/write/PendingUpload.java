package dev.barge.core.write;

import dev.barge.core.runtime.Attempt;
import dev.barge.core.state.StateDirectory;
import dev.barge.core.state.UploadTable;
import dev.barge.core.state.UploadTable.Unfinished;
import dev.barge.core.state.UploadTable.Written;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.util.List;
import java.util.Map;

/** How an upload of a copy or of a made file begins and ends. It is in the ledger in between. */
final class PendingUpload {
  static final String PARTS_KEPT = "The parts already written are kept for the next run.";

  private PendingUpload() {}

  /** An upload, with the parts that an earlier run wrote. */
  record Open(Upload upload, Map<Integer, Written> earlier) {}

  /** Removes an upload's parts. */
  interface Abort {
    void run() throws StoreException;
  }

  /**
   * An upload gets its permissions and metadata when it begins, so they must not have changed
   * either.
   */
  static String state(Entry source, Attributes attributes) {
    Access access = attributes.access();
    // The time comes with the version, and earlier ledgers do not have it here.
    Preserved preserved = attributes.preserved().without(Attribute.TIMES);
    return source.version()
        + " "
        + (access == null ? "-" : Integer.toOctalString(access.mode()))
        + " "
        + Integer.toHexString(
            31 * attributes.contentHeaders().hashCode()
                + attributes.userMetadata().hashCode()
                + 961 * attributes.tags().hashCode())
        + (preserved.isEmpty() ? "" : " " + StateDirectory.digest(List.of(preserved.text())));
  }

  /**
   * Takes up the recorded upload if it is of the same size and {@link #state}, or else begins one.
   *
   * @param mayResume false if the state would not show a change of the source
   */
  static Open open(Destination destination, NewFile file, String state, boolean mayResume)
      throws StoreException {
    UploadTable uploads = destination.uploads();
    Unfinished recorded = uploads.at(file.path());
    if (recorded != null
        && mayResume
        && recorded.source().equals(state)
        && recorded.size() == file.size()) {
      Upload resumed = destination.resume(file, recorded);
      if (resumed != null) {
        return new Open(resumed, uploads.parts(file.path()));
      }
    } else if (recorded != null) {
      discard(destination, recorded);
    }
    Store store = destination.store();
    Upload upload =
        destination.tasks().retrier().call(store.uri(file.path()), attempt -> store.begin(file));
    uploads.begun(new Unfinished(file.path(), file.size(), state, upload.token()));
    return new Open(upload, Map.of());
  }

  private static void discard(Destination destination, Unfinished recorded) throws StoreException {
    try {
      destination.discard(recorded);
    } catch (StoreException e) {
      // Having no right to abort uploads must not keep the new version out for ever.
      if (e.kind() != StoreException.Kind.DENIED) {
        throw e;
      }
    }
  }

  static Receipt publish(
      Destination destination,
      String path,
      Upload upload,
      List<Part> parts,
      long size,
      Checksum crc32c)
      throws StoreException {
    Receipt receipt =
        destination
            .tasks()
            .retrier()
            .call(
                destination.store().uri(path),
                attempt -> {
                  attempt.expectServerWork(size);
                  return publishOnce(upload, parts, crc32c);
                })
            .get();
    destination.uploads().ended(path);
    return receipt;
  }

  /** Parts that do not add up will not the next time either, so that is no reason to retry. */
  private static Attempt.Wait<Receipt> publishOnce(Upload upload, List<Part> parts, Checksum crc32c)
      throws StoreException {
    try {
      Receipt receipt = upload.publish(parts, crc32c);
      return () -> receipt;
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.CORRUPT) {
        throw e;
      }
      return () -> {
        throw e;
      };
    }
  }

  /** Aborts after a failure. Returns the failure, which then also tells if the parts are left. */
  static StoreException abortAfter(StoreException reason, String uri, Abort abort) {
    try {
      abort.run();
      return reason;
    } catch (StoreException | RuntimeException cleanup) {
      return reason.adding(
          "The parts already written could not be removed: "
              + StoreException.explaining(uri, cleanup).reason());
    }
  }
}
