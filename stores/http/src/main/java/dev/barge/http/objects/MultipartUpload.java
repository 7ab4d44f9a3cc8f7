package dev.barge.http.objects;

import dev.barge.store.Checksum;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Upload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An upload that the server knows by an id, and completes from a list of its parts' ETags. Any
 * process may write a part or publish, since all that those need is in the token and the receipts.
 */
public abstract class MultipartUpload implements Upload {
  /** Late attempts at parts may keep landing between a look at the parts and the next try. */
  private static final int MAX_COMPLETIONS = 4;

  protected final NewFile file;
  protected final String uri;
  private final PartSizes sizes;

  /** What the server had when the upload was taken up, by number. */
  private Map<Integer, StoredPart> stored = Map.of();

  /**
   * A part as the server lists it.
   *
   * @param checksum null if the server tells none
   */
  public record StoredPart(String etag, @Nullable String checksum) {}

  protected MultipartUpload(NewFile file, String uri, PartSizes sizes) {
    this.file = file;
    this.uri = uri;
    this.sizes = sizes;
  }

  @Override
  public final long partBytes() {
    return sizes.partBytes(file.size());
  }

  protected abstract Part send(int index, Payload content) throws StoreException;

  /** By number, from 1. Unless all are wanted, one is enough. */
  protected abstract Map<Integer, StoredPart> listParts(boolean all) throws StoreException;

  protected abstract Receipt complete(List<Part> parts, List<String> etags, Checksum crc32c)
      throws StoreException;

  /** The receipt for the object under the name, or null if that is not this upload's. */
  protected abstract @Nullable Receipt findCompleted(List<Part> parts, Checksum crc32c)
      throws StoreException;

  protected abstract void discard() throws StoreException;

  /** How the server listed a part when it was written. */
  protected StoredPart asStored(Part part) {
    return new StoredPart(part.token(), null);
  }

  /** Whether a failure means only that the parts may not be listed. */
  protected boolean forbidsListing(StoreException failure) {
    return failure.kind() == Kind.DENIED;
  }

  /**
   * Does the rest of {@link dev.barge.store.Store#resume}.
   *
   * @param sameOptions whether the upload began with the class, key and such that are wanted now
   */
  public final @Nullable Upload resume(boolean sameOptions, Map<Integer, Part> parts)
      throws StoreException {
    if (!sameOptions) {
      abortIfAllowed();
      return null;
    }
    try {
      stored = listParts(/* all= */ !parts.isEmpty());
    } catch (StoreException e) {
      if (isGone(e)) {
        return null;
      }
      // With no right to list the parts, all are sent again.
      if (!forbidsListing(e)) {
        throw e;
      }
    }
    return this;
  }

  @Override
  public final boolean holds(int index, Part part) {
    return haveSameBytes(asStored(part), stored.get(index + 1));
  }

  private static boolean haveSameBytes(StoredPart written, @Nullable StoredPart listed) {
    return listed != null
        && (haveSameEtag(written.etag(), listed.etag())
            || (written.checksum() != null && written.checksum().equals(listed.checksum())));
  }

  private static boolean haveSameEtag(String one, String other) {
    return Etags.unquote(one).equals(Etags.unquote(other));
  }

  @Override
  public final Part write(int index, Payload content) throws StoreException {
    try {
      return send(index, content);
    } catch (StoreException e) {
      throw isGone(e) ? aborted(e) : e;
    }
  }

  @Override
  public final Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    try {
      return completeWithLatest(parts, crc32c);
    } catch (StoreException e) {
      boolean unmet = e.kind() == Kind.PRECONDITION_FAILED;
      boolean gone = isGone(e);
      boolean conflict = ServerError.statusOf(e) == 409 && e.isOutage();
      if ((unmet || conflict) ? isStillOpen() : !gone) {
        throw e;
      }
      // An earlier try may have completed the upload, and only its reply been lost.
      Receipt receipt = OrNull.ifForbidden(() -> findCompleted(parts, crc32c));
      if (receipt == null) {
        throw gone ? aborted(e) : e;
      }
      return receipt;
    }
  }

  /** If it is, the object under the name is another's, however alike. False if that is not told. */
  private boolean isStillOpen() throws StoreException {
    try {
      // SeaweedFS lists no parts, with no error, for an upload that has ended.
      return !listParts(/* all= */ false).isEmpty();
    } catch (StoreException e) {
      if (isGone(e) || forbidsListing(e)) {
        return false;
      }
      throw e;
    }
  }

  /** OCI, and any server that encrypts, gives each attempt at a part an ETag of its own. */
  private Receipt completeWithLatest(List<Part> parts, Checksum crc32c) throws StoreException {
    List<String> etags = parts.stream().map(part -> asStored(part).etag()).toList();
    for (int tries = 1; ; tries++) {
      try {
        return complete(parts, etags, crc32c);
      } catch (StoreException e) {
        if (ServerError.statusOf(e) != 400 || tries == MAX_COMPLETIONS) {
          throw e;
        }
        etags = latestEtags(parts, etags, e);
      }
    }
  }

  /** Fails with the refusal if those that were tried are the latest. */
  private List<String> latestEtags(List<Part> parts, List<String> tried, StoreException refusal)
      throws StoreException {
    Map<Integer, StoredPart> now;
    try {
      now = listParts(/* all= */ true);
    } catch (StoreException e) {
      throw forbidsListing(e) ? refusal : e;
    }
    List<String> latest = new ArrayList<>(tried);
    for (int index = 0; index < parts.size(); index++) {
      StoredPart listed = now.get(index + 1);
      if (listed == null || !haveSameBytes(asStored(parts.get(index)), listed)) {
        // This kind has the file sent again.
        throw new StoreException(
            Kind.CORRUPT,
            uri,
            "a part was lost or replaced during the upload. Run again.",
            refusal);
      }
      if (!haveSameEtag(tried.get(index), listed.etag())) {
        latest.set(index, listed.etag());
      }
    }
    if (latest.equals(tried)) {
      throw refusal;
    }
    return latest;
  }

  @Override
  public final void abort() throws StoreException {
    try {
      discard();
    } catch (StoreException e) {
      if (!isGone(e)) {
        throw e;
      }
    }
  }

  /** A source's failure comes this way too, and is not about the upload. */
  private boolean isGone(StoreException failure) {
    return failure.subject().equals(uri)
        && (failure.kind() == Kind.NOT_FOUND || ServerError.codeOf(failure).equals("NoSuchUpload"));
  }

  private StoreException aborted(StoreException gone) {
    return StoreException.failed(uri, "something else aborted the upload. Run again.", gone);
  }
}
