package dev.barge.store.oci;

import dev.barge.http.Json;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Fetches a page by ListObjects. */
final class OciListing {
  private OciListing() {}

  static Page page(Bucket bucket, PageRequest wanted) throws StoreException {
    Request request =
        Request.at("GET", "o", wanted.prefix())
            .query("fields", "name,size,etag,timeModified")
            .query("limit", wanted.keys())
            .query("prefix", wanted.prefixOrNull())
            .query("delimiter", wanted.delimiter())
            .query("start", wanted.token())
            .query("startAfter", wanted.startAfter());
    return bucket.json(request, OciListing::read);
  }

  private static Page read(Json result) throws IOException {
    // Another service's document must not pass for an empty bucket.
    if (!result.has("objects")) {
      throw new IOException("The reply is not OCI's list of objects; check the endpoint");
    }
    result.requireType(List.class, "objects", "prefixes");
    result.requireType(String.class, "nextStartWith");
    List<Entry> entries = new ArrayList<>();
    for (Json object : result.objects("objects")) {
      entries.add(
          Page.entry(
              object.required("name"),
              Long.parseLong(object.required("size")),
              Instant.parse(object.required("timeModified")).toEpochMilli(),
              Etags.unquote(object.required("etag"))));
    }
    return new Page(entries, result.texts("prefixes"), result.text("nextStartWith"));
  }
}
