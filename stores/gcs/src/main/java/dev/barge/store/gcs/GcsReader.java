package dev.barge.store.gcs;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds and reads objects. Reads use the XML API, since only its replies carry the metadata. */
final class GcsReader {
  private final Bucket bucket;
  private final CacheDefaults defaults;

  GcsReader(Bucket bucket, CacheDefaults defaults) {
    this.defaults = defaults;
    this.bucket = bucket;
  }

  @Nullable Entry object(String key) throws StoreException {
    Request request =
        Request.json("GET", bucket.objectPath(key), key).fields(GcsListing.ENTRY_FIELDS);
    return orNull(request, (object, reply) -> GcsListing.entry(object, defaults));
  }

  /** The size, generation and CRC32C of whatever has the key now, or null if nothing does. */
  @Nullable Json sums(String key) throws StoreException {
    Request request =
        Request.json("GET", bucket.objectPath(key), key)
            .fields("size,generation,crc32c")
            .headers(bucket.options().customerKey());
    return orNull(request, (object, reply) -> object);
  }

  private <T> @Nullable T orNull(Request request, Bucket.Reader<Json, T> reader)
      throws StoreException {
    try {
      return bucket.json(request, reader);
    } catch (StoreException e) {
      if (e.kind() == Kind.NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  Details details(Entry file) throws StoreException {
    try (Response response = send("HEAD", file, Map.of(), "gzip")) {
      return details(file, response);
    }
  }

  Download read(Entry file, ByteRange range) throws StoreException {
    Map<String, String> headers = ObjectDownload.requestHeaders(file, range);
    // Unless gzip is accepted, an object that is stored so comes unpacked and whole.
    Response response = send("GET", file, headers, "gzip");
    if ("gzip".equals(response.header("content-encoding"))
        && "identity".equals(response.header(GcsMetadata.STORED_ENCODING))) {
      // Something on the way took up the offer, and packed a plain object.
      response.close();
      response = send("GET", file, headers, "identity");
    }
    Details details;
    try {
      details = details(file, response);
    } catch (StoreException e) {
      response.close();
      throw e;
    }
    return ObjectDownload.of(bucket.uri(file.path()), file, range, response, details);
  }

  private Details details(Entry file, Response response) throws StoreException {
    Map<String, String> headers = defaults.removeFrom(response.headers(), file);
    return new Details(StoredHashes.inHeaders(headers), GcsMetadata.read(headers));
  }

  private Response send(String method, Entry file, Map<String, String> headers, String encoding)
      throws StoreException {
    String generation = file.version().isEmpty() ? null : file.version();
    Request request =
        Request.xml(method, bucket, file.path())
            .headers(headers)
            .headers(bucket.options().customerKey())
            .header("accept-encoding", encoding)
            .header("x-goog-if-generation-match", generation);
    Response response;
    try {
      response = bucket.send(request);
    } catch (StoreException e) {
      throw e.kind() == Kind.NOT_FOUND ? StoreException.vanished(bucket.uri(file.path())) : e;
    }
    // A public object can come from a cache, which may not heed the condition.
    String served = response.header("x-goog-generation");
    if (generation != null && served != null && !served.equals(generation)) {
      response.close();
      throw StoreException.changed(bucket.uri(file.path()));
    }
    return response;
  }
}
