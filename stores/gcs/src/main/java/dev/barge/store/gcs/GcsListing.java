package dev.barge.store.gcs;

import dev.barge.http.Json;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Fetches a page of objects from the JSON API. */
final class GcsListing {
  static final String ENTRY_FIELDS = "name,size,generation,timeCreated,cacheControl";

  private GcsListing() {}

  static Page page(Bucket bucket, PageRequest wanted, DefaultCacheControl defaults)
      throws StoreException {
    Request request =
        Request.at("GET", bucket.objectsPath(), wanted.prefix())
            .query("prefix", wanted.prefix())
            .query("delimiter", wanted.delimiter())
            .query("startOffset", wanted.after().isEmpty() ? null : wanted.after())
            .query("pageToken", wanted.token())
            .query("maxResults", wanted.keys())
            .query("fields", "kind,nextPageToken,prefixes,items(" + ENTRY_FIELDS + ")");
    return bucket.json(request, page -> read(page, wanted.after(), defaults));
  }

  private static Page read(Json page, String after, DefaultCacheControl defaults)
      throws IOException {
    // Any other JSON would pass for an empty bucket.
    if (!"storage#objects".equals(page.text("kind"))) {
      throw new IOException("The reply is no list of objects; check the endpoint");
    }
    page.requireType(List.class, "items", "prefixes");
    page.requireType(String.class, "nextPageToken");
    List<Entry> objects = new ArrayList<>();
    for (Json object : page.objects("items")) {
      objects.add(entry(object, defaults));
    }
    // The server's start is inclusive.
    objects.removeIf(entry -> Names.compare(entry.path(), after) <= 0);
    List<String> prefixes =
        page.texts("prefixes").stream().filter(prefix -> Names.compare(prefix, after) > 0).toList();
    return new Page(objects, prefixes, page.text("nextPageToken"));
  }

  /** The time is the content's: "updated" also moves when the object changes its class. */
  static Entry entry(Json object, DefaultCacheControl defaults) throws IOException {
    defaults.listed(object);
    return Page.entry(
        object.required("name"),
        Long.parseLong(object.required("size")),
        Instant.parse(object.required("timeCreated")).toEpochMilli(),
        object.required("generation"));
  }
}
