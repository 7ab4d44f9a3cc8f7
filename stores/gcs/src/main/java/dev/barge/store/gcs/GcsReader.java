package dev.barge.store.gcs;

import dev.barge.http.Response;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.OrNull;
import dev.barge.http.objects.Request;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds and reads objects. Reads use the XML API, since only its replies carry the metadata. */
record GcsReader(Bucket bucket, DefaultCacheControl defaults) {

  @Nullable Entry object(String key) throws StoreException {
    Request request = bucket.describe(key, GcsListing.ENTRY_FIELDS);
    return OrNull.ifMissing(
        () -> bucket.json(request, object -> GcsListing.entry(object, defaults)));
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
        Request.object(method, file.path())
            .headers(headers)
            .headers(bucket.options.customerKey())
            .header("accept-encoding", encoding)
            .header("x-goog-if-generation-match", generation);
    Response response;
    try {
      response = bucket.send(request);
    } catch (StoreException e) {
      throw bucket.vanishedOr(e, file);
    }
    return bucket.requireVersion(response, response.header("x-goog-generation"), file);
  }
}
