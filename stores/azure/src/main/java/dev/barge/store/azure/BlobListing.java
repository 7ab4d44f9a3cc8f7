package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.PaginationGuard;
import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches a page by List Blobs, in the server's order, with directory blobs as directories. */
final class BlobListing {
  static final int PAGE_KEYS = 5000;

  /** So many blobs fit in a reply even if each has all the metadata that it may. */
  private static final int SAFE_PAGE_KEYS = 1000;

  private static final String RESULT = "EnumerationResults";

  private final Container container;
  private volatile int mostKeys = PAGE_KEYS;
  private volatile boolean hierarchical;

  BlobListing(Container container) {
    this.container = container;
  }

  /** Whether a page has shown that the account has a hierarchical namespace. */
  boolean isHierarchical() {
    return hierarchical;
  }

  /** Not every server starts at {@link PageRequest#after}, and some then list nothing. */
  Page page(PageRequest wanted, BlobReader reader) throws StoreException {
    Request request =
        Container.request("GET", "list", wanted.prefix())
            .query("include", "metadata")
            .query("maxresults", Math.min(wanted.keys(), mostKeys))
            .query("prefix", wanted.prefixOrNull())
            .query("delimiter", wanted.delimiter())
            .query("marker", wanted.token())
            .query("startFrom", wanted.startAfter());
    try {
      return container.call(request, this::read);
    } catch (StoreException e) {
      // A hierarchical account answers with an error where a flat one would list nothing.
      boolean refused =
          e.kind() == Kind.FAILED || e.kind() == Kind.CONFLICT || e.kind() == Kind.NOT_FOUND;
      if (refused && wanted.token() == null && leadsThroughFile(wanted.prefix(), reader)) {
        return new Page(List.of(), List.of(), null);
      }
      throw e;
    }
  }

  private static boolean leadsThroughFile(String prefix, BlobReader reader) throws StoreException {
    for (int slash = prefix.indexOf('/'); slash >= 0; slash = prefix.indexOf('/', slash + 1)) {
      Entry entry = reader.entry(prefix.substring(0, slash));
      if (entry == null || entry.isFile()) {
        return entry != null;
      }
    }
    return false;
  }

  /** A listed blob, with the version that a directory's entry lacks. */
  record Listed(Entry entry, String version) {}

  /** The blob of exactly this name. The server takes a prefix as it is, unlike a URL's path. */
  @Nullable Listed exactly(String name) throws StoreException {
    Request request =
        Container.request("GET", "list", name)
            .query("include", "metadata")
            .query("maxresults", "1")
            .query("prefix", name);
    PaginationGuard guard = new PaginationGuard();
    while (true) {
      Xml result = container.call(request, BlobListing::document);
      String marker = result.child("NextMarker").text();
      Xml first = result.child("Blobs").child("Blob");
      try {
        if (!first.children().isEmpty()) {
          String etag = first.child("Properties").required("Etag");
          return name(first).equals(name) ? new Listed(blob(first), Etags.unquote(etag)) : null;
        }
      } catch (IOException e) {
        throw container.translate(request, container.route(), e);
      }
      if (marker.isEmpty()) {
        return null;
      }
      guard.add(container.uri(name), List.of(), marker);
      request.query("marker", marker);
    }
  }

  private Page read(Response response) throws IOException {
    Xml result;
    try {
      result = document(response);
    } catch (IOException maybeTooLong) {
      mostKeys = SAFE_PAGE_KEYS;
      throw maybeTooLong;
    }
    List<Entry> entries = new ArrayList<>();
    List<String> prefixes = new ArrayList<>();
    for (Xml element : result.child("Blobs").children()) {
      if (element.name.equals("Blob")) {
        entries.add(blob(element));
      } else if (element.name.equals("BlobPrefix")) {
        prefixes.add(name(element));
      }
    }
    String marker = result.required("NextMarker");
    return new Page(entries, prefixes, marker.isEmpty() ? null : marker);
  }

  /**
   * The server sends both elements even if they are empty. Without one, a page is not known to be
   * the last.
   */
  private static Xml document(Response response) throws IOException {
    Xml result = Xml.parse(response.document()).requireName("Azure", RESULT);
    result.required("Blobs");
    result.required("NextMarker");
    return result;
  }

  private Entry blob(Xml blob) throws IOException {
    Xml properties = blob.child("Properties");
    String type = properties.text("ResourceType");
    if (type != null) {
      hierarchical = true;
    }
    Xml metadata = blob.child("Metadata");
    boolean marked = "directory".equals(type);
    for (Xml field : metadata.children()) {
      marked |= BlobMetadata.marksDirectory(field.name, field.text());
    }
    return BlobReader.entry(
        name(blob),
        Long.parseLong(properties.required("Content-Length")),
        ServerClock.parseMillis(properties.required("Last-Modified")),
        properties.required("Etag"),
        marked);
  }

  private static String name(Xml element) throws IOException {
    String name = element.required("Name");
    return "true".equals(element.child("Name").attribute("Encoded"))
        ? URLDecoder.decode(name.replace("+", "%2B"), UTF_8)
        : name;
  }
}
