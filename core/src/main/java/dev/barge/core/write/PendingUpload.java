package dev.barge.core.write;

import dev.barge.core.runtime.Retrier;
import dev.barge.core.state.UploadTable;
import dev.barge.core.text.Digest;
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
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An upload that is in the journal until it is published or aborted. */
public final class PendingUpload {
  private final Destination destination;
  private final NewFile file;
  private final String uri;
  private final SharedUpload shared;
  private final Map<Integer, UploadTable.Written> earlier;
  private final Map<Integer, Part> writtenElsewhere = new ConcurrentHashMap<>();
  private volatile Upload upload;
  private volatile boolean hasParts;
  private volatile boolean ended;

  private PendingUpload(
      Destination destination,
      NewFile file,
      Upload upload,
      Map<Integer, UploadTable.Written> earlier) {
    this.destination = destination;
    this.file = file;
    this.uri = destination.store().uri(file.path());
    this.upload = upload;
    this.earlier = earlier;
    this.shared = new SharedUpload(destination.store(), file, upload, earlier);
    this.hasParts = !earlier.isEmpty();
  }

  /**
   * An upload gets its permissions and metadata when it begins, so they must not have changed
   * either.
   */
  static String state(Entry source, Attributes attributes) {
    Access access = attributes.access();
    // The time comes with the version, and earlier journals do not have it here.
    Preserved preserved = attributes.preserved().without(Attribute.TIMES);
    return source.version()
        + " "
        + (access == null ? "-" : Integer.toOctalString(access.mode()))
        + " "
        + Integer.toHexString(
            31 * attributes.contentHeaders().hashCode()
                + attributes.userMetadata().hashCode()
                + 961 * attributes.tags().hashCode())
        + (preserved.isEmpty() ? "" : " " + Digest.of(List.of(preserved.text())));
  }

  /**
   * Takes up the recorded upload if it is of the same size and {@link #state}, or else begins one.
   *
   * @param mayResume false if the state would not show a change of the source
   */
  static PendingUpload open(Destination destination, NewFile file, String state, boolean mayResume)
      throws StoreException {
    UploadTable uploads = destination.uploads();
    UploadTable.Unfinished recorded = uploads.at(file.path());
    if (recorded != null
        && mayResume
        && recorded.source().equals(state)
        && recorded.size() == file.size()) {
      Upload resumed = destination.resume(file, recorded);
      if (resumed != null) {
        return new PendingUpload(destination, file, resumed, uploads.parts(file.path()));
      }
    } else if (recorded != null) {
      discard(destination, recorded);
    }
    Store store = destination.store();
    Upload upload = destination.tasks().call(store.uri(file.path()), attempt -> store.begin(file));
    uploads.begun(new UploadTable.Unfinished(file.path(), file.size(), state, upload.token()));
    return new PendingUpload(destination, file, upload, Map.of());
  }

  private static void discard(Destination destination, UploadTable.Unfinished recorded)
      throws StoreException {
    try {
      destination.discard(recorded);
    } catch (StoreException e) {
      // Having no right to abort uploads must not keep the new version out for ever.
      e.throwUnless(StoreException.Kind.DENIED);
    }
  }

  /** The file as the upload began. */
  NewFile file() {
    return file;
  }

  /** The upload as tasks hold it. */
  SharedUpload shared() {
    return shared;
  }

  /** The parts that an earlier run wrote, by index. */
  Map<Integer, UploadTable.Written> earlier() {
    return earlier;
  }

  long partBytes() {
    return upload.partBytes();
  }

  boolean inSequence() {
    return upload.inSequence();
  }

  private Retrier retrier() {
    return destination.tasks().retrier();
  }

  /** Whether the store still has a part that an earlier run wrote. */
  boolean holds(int index, Part part) throws StoreException {
    return retrier()
        .call(
            uri,
            attempt -> {
              attempt.expectServerWork(part.length());
              return upload.holds(index, part);
            });
  }

  /** Records a part that is durable. {@code elsewhere} says that another process wrote it. */
  void wrote(int index, UploadTable.Written written, boolean elsewhere) {
    if (elsewhere) {
      writtenElsewhere.put(index, written.part());
    }
    destination.uploads().wrote(file.path(), index, written);
    hasParts = true;
  }

  /** Tells the upload of the parts that workers wrote. No part may be running. */
  void gatherParts() throws StoreException {
    if (!writtenElsewhere.isEmpty()) {
      upload = retrier().call(uri, attempt -> shared.resume(writtenElsewhere));
      writtenElsewhere.clear();
    }
  }

  /** Takes up an upload that began with a guess at the size, as the file that it has come to. */
  void resize(NewFile whole, List<Part> parts) throws StoreException {
    Map<Integer, Part> all = new HashMap<>();
    parts.forEach(part -> all.put(all.size(), part));
    Upload resumed =
        retrier()
            .callNullable(uri, attempt -> destination.store().resume(whole, upload.token(), all));
    if (resumed == null) {
      throw StoreException.failed(uri, "something else aborted the upload. Run again.");
    }
    upload = resumed;
    all.forEach((index, part) -> wrote(index, new UploadTable.Written(part, part.crc32c()), false));
  }

  List<Entry> workFiles(List<Part> parts) throws StoreException {
    return retrier().call(uri, attempt -> upload.workFiles(parts));
  }

  Receipt publish(List<Part> parts, long size, Checksum crc32c) throws StoreException {
    Receipt receipt =
        retrier()
            .call(
                uri,
                attempt -> {
                  attempt.expectServerWork(size);
                  return publishOnce(parts, crc32c);
                })
            .run();
    end();
    return receipt;
  }

  /** Parts that do not add up will not the next time either, so that is no reason to retry. */
  private StoreCall<Receipt> publishOnce(List<Part> parts, Checksum crc32c) throws StoreException {
    try {
      Receipt receipt = upload.publish(parts, crc32c);
      return () -> receipt;
    } catch (StoreException e) {
      e.throwUnless(StoreException.Kind.CORRUPT);
      return () -> {
        throw e;
      };
    }
  }

  /** The file went in one step after all. */
  void abortUnused() throws StoreException {
    retrier().cleanUp(uri, attempt -> upload.abortIfAllowed());
    end();
  }

  /** Returns the failure, which then also tells if parts are left. */
  StoreException keepOrAbort(StoreException failure, boolean canResume) {
    if (ended) {
      return failure;
    }
    if (canResume && hasParts && destination.uploads().remembers()) {
      return failure.adding("The parts already written are kept for the next run.");
    }
    try {
      retrier()
          .cleanUp(
              uri,
              attempt -> {
                Upload whole =
                    writtenElsewhere.isEmpty() ? upload : shared.resumeIfThere(writtenElsewhere);
                (whole != null ? whole : upload).abort();
              });
      end();
      return failure;
    } catch (StoreException | RuntimeException cleanup) {
      return failure.adding(
          "The parts already written could not be removed: "
              + StoreException.explaining(uri, cleanup).reason());
    }
  }

  private void end() {
    ended = true;
    destination.uploads().ended(file.path());
  }
}
