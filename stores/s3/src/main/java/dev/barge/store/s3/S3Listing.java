package dev.barge.store.s3;

import dev.barge.http.HttpDates;
import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The ways to fetch a page of keys. */
public enum S3Listing {
  /** ListObjectsV2. */
  BY_TOKEN,
  /** The same, from a server that encodes the token as it does the keys. */
  BY_ENCODED_TOKEN,
  /** The first version, in which a key marks the place. */
  BY_MARKER;

  Page page(Bucket bucket, PageRequest wanted) throws StoreException {
    Request request =
        Request.bucket("GET", wanted.prefix())
            .query("encoding-type", "url")
            .query("prefix", wanted.prefix())
            .query("max-keys", wanted.keys())
            .query("delimiter", wanted.delimiter())
            .query("list-type", this == BY_MARKER ? null : "2")
            .query(this == BY_MARKER ? "marker" : "continuation-token", wanted.token())
            .query(this == BY_MARKER ? "marker" : "start-after", wanted.startAfter());
    return bucket.xml(request, "ListBucketResult", (result, reply) -> read(result, wanted.token()));
  }

  private Page read(Xml result, @Nullable String token) throws IOException {
    boolean encoded = "url".equals(result.text("EncodingType"));
    List<Entry> objects = new ArrayList<>();
    List<String> prefixes = new ArrayList<>();
    for (Xml element : result.children()) {
      if (element.name.equals("Contents")) {
        objects.add(object(element, key(element.required("Key"), encoded)));
      } else if (element.name.equals("CommonPrefixes")) {
        prefixes.add(key(element.required("Prefix"), encoded));
      }
    }
    Page last = new Page(objects, prefixes, null);
    return hasMore(result, token)
        ? new Page(objects, prefixes, next(result, last.entries(), encoded))
        : last;
  }

  private boolean hasMore(Xml result, @Nullable String token) throws IOException {
    String truncated = result.required("IsTruncated").strip().toLowerCase(Locale.ROOT);
    if (!truncated.matches("true|false")) {
      throw new IOException("The reply's IsTruncated is neither true nor false");
    }
    // Where the two disagree, following the token costs at most a request.
    String next = result.child("NextContinuationToken").text();
    return truncated.equals("true") || (this == BY_TOKEN && !next.isEmpty() && !next.equals(token));
  }

  private static Entry object(Xml element, String key) throws IOException {
    if (S3Reader.LINK_TYPE.equals(element.text("Type"))) {
      return S3Reader.link(key);
    }
    return Page.entry(
        key,
        Long.parseLong(element.required("Size")),
        HttpDates.isoMillis(element.required("LastModified")),
        Etags.unquote(element.text("ETag")));
  }

  private String next(Xml result, List<Entry> entries, boolean encoded) throws IOException {
    if (this != BY_MARKER) {
      return key(result.required("NextContinuationToken"), encoded && this == BY_ENCODED_TOKEN);
    }
    String marker = result.child("NextMarker").text();
    // The server may leave it to the client to go on from the last name.
    return marker.isEmpty()
        ? entries.stream().map(Entry::path).max(Names::compare).orElse("")
        : key(marker, encoded);
  }

  private static String key(String text, boolean encoded) {
    return encoded ? URLDecoder.decode(text, StandardCharsets.UTF_8) : text;
  }
}
