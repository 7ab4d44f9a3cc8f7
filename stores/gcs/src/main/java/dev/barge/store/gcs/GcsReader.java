package dev.barge.store.gcs;

import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists and reads objects. Reads use the XML API, since only its replies carry the metadata. */
record GcsReader(Bucket bucket, DefaultCacheControl defaults) {
  private static final String ENTRY_FIELDS = "name,size,generation,timeCreated,cacheControl";

  @Nullable Entry object(String key) throws StoreException {
    Request request = bucket.describe(key, ENTRY_FIELDS);
    return OrNull.ifMissing(() -> bucket.json(request, this::entry));
  }

  Details details(Entry file) throws StoreException {
    try (Response response = send(Request.object("HEAD", file.path()), file, "gzip")) {
      return details(file, response);
    }
  }

  Download read(Entry file, ByteRange range) throws StoreException {

    // Unless gzip is accepted, an object that is stored so comes unpacked and whole.
    Response response = send(ObjectDownload.request(file, range), file, "gzip");
    if ("gzip".equals(response.header("content-encoding"))
        && "identity".equals(response.header(GcsMetadata.STORED_ENCODING))) {
      // Something on the way took up the offer, and packed a plain object.
      response.close();
      response = send(ObjectDownload.request(file, range), file, "identity");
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

  private Response send(Request request, Entry file, String encoding) throws StoreException {
    String generation = file.version().isEmpty() ? null : file.version();
    request
        .headers(bucket.options.customerKey())
        .header("accept-encoding", encoding)
        .header("x-goog-if-generation-match", generation);
    Response response = bucket.onListed(file, () -> bucket.send(request));
    return bucket.requireVersion(response, response.header("x-goog-generation"), file);
  }

  Page page(PageRequest wanted) throws StoreException {
    Request request =
        Request.at("GET", bucket.objectsPath(), wanted.prefix())
            .query("prefix", wanted.prefix())
            .query("delimiter", wanted.delimiter())
            .query("startOffset", wanted.after().isEmpty() ? null : wanted.after())
            .query("pageToken", wanted.token())
            .query("maxResults", wanted.keys())
            .query("fields", "kind,nextPageToken,prefixes,items(" + ENTRY_FIELDS + ")");
    return bucket.json(request, page -> readPage(page, wanted.after()));
  }

  private Page readPage(Json page, String after) throws IOException {
    // Any other JSON would pass for an empty bucket.
    if (!"storage#objects".equals(page.text("kind"))) {
      throw new IOException("The reply is no list of objects; check the endpoint");
    }
    page.requireType(List.class, "items", "prefixes");
    page.requireType(String.class, "nextPageToken");
    List<Entry> objects = new ArrayList<>();
    for (Json object : page.objects("items")) {
      objects.add(entry(object));
    }
    // The server's start is inclusive.
    objects.removeIf(entry -> Names.compare(entry.path(), after) <= 0);
    List<String> prefixes =
        page.texts("prefixes").stream().filter(prefix -> Names.compare(prefix, after) > 0).toList();
    return new Page(objects, prefixes, page.text("nextPageToken"));
  }

  /** The time is the content's: "updated" also moves when the object changes its class. */
  private Entry entry(Json object) throws IOException {
    defaults.listed(object);
    return Page.entry(
        object.required("name"),
        Long.parseLong(object.required("size")),
        HttpDates.isoMillis(object.required("timeCreated")),
        object.required("generation"));
  }
}
