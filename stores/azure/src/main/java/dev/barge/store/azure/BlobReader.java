package dev.barge.store.azure;

import dev.barge.http.Response;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.Tags;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds and reads blobs. */
final class BlobReader {
  /** Only a hierarchical account sends it. */
  private static final String RESOURCE_TYPE = "x-ms-resource-type";

  private final Container container;
  private final BlobListing listing;

  /** Blobs whose bytes did not match their seals. */
  private final Set<Entry> mismatched = ConcurrentHashMap.newKeySet();

  BlobReader(Container container, BlobListing listing) {
    this.container = container;
    this.listing = listing;
  }

  /** A blob that is marked as a directory is one only if it holds no data. */
  static Entry entry(String name, long size, long modifiedMillis, String etag, boolean marked) {
    return marked && size == 0
        ? Entry.directory(name, modifiedMillis, null)
        : Page.entry(name, size, modifiedMillis, Etags.unquote(etag));
  }

  /** A blob with all its headers. */
  record Found(Entry entry, Map<String, String> headers) {}

  @Nullable Entry entry(String name) throws StoreException {
    if (BlobNames.mayBeChanged(name)) {
      BlobListing.Listed listed = listed(name);
      return listed == null ? null : listed.entry();
    }
    Found found = find(name);
    return found == null ? null : found.entry();
  }

  @Nullable Found find(String name) throws StoreException {
    if (BlobNames.mayBeChanged(name)) {
      return findByListing(name);
    }
    return OrNull.ifMissing(
        () -> container.call(Request.object("HEAD", name), reply -> found(name, reply.headers())));
  }

  private BlobListing.@Nullable Listed listed(String name) throws StoreException {
    return name.isEmpty() ? null : listing.exactly(name);
  }

  /** The version keeps the server from answering for another name. */
  private @Nullable Found findByListing(String name) throws StoreException {
    BlobListing.Listed listed = listed(name);
    if (listed == null) {
      return null;
    }
    try {
      return container.call(
          Request.object("HEAD", name).ifVersion(listed.version()),
          reply -> found(name, reply.headers()));
    } catch (StoreException e) {
      if (e.kind() != Kind.NOT_FOUND && e.kind() != Kind.CHANGED) {
        throw e;
      }
      throw StoreException.invalid(
          container.uri(name),
          "is listed, but no request reaches it: %s. Rename it with the tool that wrote it, or --exclude it."
              .formatted(BlobNames.problem(Names.withoutSlash(name))));
    }
  }

  /** Whether a request for one version failed because no blob has the name. */
  boolean showsAbsence(StoreException failure, String name) throws StoreException {
    if (failure.kind() == Kind.NOT_FOUND && !BlobNames.mayBeChanged(name)) {
      return true;
    }
    // A condition on a missing blob may fail as a condition.
    return (failure.kind() == Kind.NOT_FOUND || failure.kind() == Kind.CHANGED)
        && find(name) == null;
  }

  private static Found found(String name, Map<String, String> headers) {
    boolean marked = isRealDirectory(headers);
    for (Map.Entry<String, String> header : headers.entrySet()) {
      marked |=
          header.getKey().startsWith(BlobMetadata.PREFIX)
              && BlobMetadata.marksDirectory(
                  header.getKey().substring(BlobMetadata.PREFIX.length()), header.getValue());
    }
    return new Found(
        entry(
            name,
            Long.parseLong(headers.getOrDefault("content-length", "")),
            ServerClock.parseMillis(headers.getOrDefault("last-modified", "")),
            Etags.in(headers),
            marked),
        headers);
  }

  /** Whether these are the headers of a directory in a hierarchical account. */
  static boolean isRealDirectory(Map<String, String> headers) {
    return "directory".equals(headers.get(RESOURCE_TYPE));
  }

  /** The headers of a blob, which must be the listed version. */
  Map<String, String> head(Entry file) throws StoreException {
    try (Response response = sendPinned(Request.object("HEAD", file.path()), file)) {
      return response.headers();
    }
  }

  Details details(Entry file) throws StoreException {
    Map<String, String> headers = head(file);
    BlobChecksums checksums = BlobChecksums.of(file, headers);
    if (checksums.seal() != null) {
      checksums = checksums.against(committedBlocks(file, headers));
    }
    return details(checksums, headers);
  }

  private static Details details(BlobChecksums checksums, Map<String, String> headers) {
    return new Details(
        checksums.claimed(), BlobMetadata.read(headers), Tags.any(headers.get("x-ms-tag-count")));
  }

  Map<String, String> tags(Entry file) throws StoreException {
    Request request = Request.object("GET", file.path()).query("comp", "tags");
    return container.onListed(
        file, () -> container.xml(request, "Tags", (tags, reply) -> Tags.in(tags)));
  }

  Details provenDetails(Entry file) throws StoreException {
    Map<String, String> headers = head(file);
    BlobChecksums checksums = BlobChecksums.of(file, headers);
    Details claimed = details(checksums, headers);
    return checksums.claimed().isEmpty()
        ? claimed
        : new Details(
            checksums.proven(
                committedBlocks(file, headers),
                isArchived(headers),
                /* hierarchical= */ headers.containsKey(RESOURCE_TYPE)),
            claimed.attributes(),
            claimed.tagged());
  }

  private static boolean isArchived(Map<String, String> headers) {
    return "Archive".equals(headers.get("x-ms-access-tier"));
  }

  private @Nullable BlockList committedBlocks(Entry file, Map<String, String> headers)
      throws StoreException {
    if (isArchived(headers)) {
      return null;
    }
    BlockList.OfBlob held = BlockList.fetch(container, file.path(), "committed");
    // That request takes no conditions.
    if (held == null || !held.version().equals(file.version())) {
      head(file);
    }
    return held == null ? null : held.committed();
  }

  /** A seal is checked against the block list only once it has failed, to spare that request. */
  Download read(Entry file, ByteRange range) throws StoreException {
    Details checked = !mismatched.isEmpty() && mismatched.contains(file) ? details(file) : null;
    Response response = sendPinned(ObjectDownload.request(file, range), file);
    Map<String, String> headers = response.headers();
    BlobChecksums checksums =
        range.length() == file.size() ? BlobChecksums.of(file, headers) : BlobChecksums.NONE;
    Details details = checked != null ? checked : details(checksums, headers);
    Download download =
        ObjectDownload.of(container.uri(file.path()), file, range, response, details);
    Crc32cSeal seal = checksums.seal();
    if (seal == null) {
      return download;
    }
    return download.checkedBy(
        file.size(),
        arrived -> {
          if (!arrived.equals(seal.crc32c())) {
            mismatched.add(file);
          }
        });
  }

  private Response sendPinned(Request request, Entry file) throws StoreException {
    try {
      return container.send(request.ifVersion(file.version()));
    } catch (StoreException e) {
      throw showsAbsence(e, file.path()) ? StoreException.vanished(container.uri(file.path())) : e;
    }
  }
}
