package dev.barge.store.oci;

import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists and finds objects, and reads exactly the versions that were listed. */
record OciReader(Bucket bucket) {

  @Nullable Entry object(String key) throws StoreException {
    Map<String, String> headers = Bucket.nameProblem(key) == null ? headOrNull(key) : null;
    return headers == null ? null : Page.entry(key, headers);
  }

  @Nullable Map<String, String> headOrNull(String key) throws StoreException {
    return OrNull.ifMissing(() -> bucket.call(Request.object("HEAD", key)));
  }

  Map<String, String> head(Entry file) throws StoreException {
    try (Response response = pinned(Request.object("HEAD", file.path()), file)) {
      return response.headers();
    }
  }

  Download read(Entry file, ByteRange range) throws StoreException {
    Response response;
    try {
      response = pinned(ObjectDownload.request(file, range), file);
    } catch (StoreException e) {
      throw archivedOr(e, file);
    }
    return ObjectDownload.of(
        bucket.uri(file.path()), file, range, response, ObjectHeaders.details(response.headers()));
  }

  /** The object's state is documented, where the error for reading an archived one is not. */
  private StoreException archivedOr(StoreException failure, Entry file) throws StoreException {
    ServerError error = ServerError.causeOf(failure);
    if (error == null || (error.status() != 409 && error.status() != 400)) {
      return failure;
    }
    String uri = bucket.uri(file.path());
    ServerError archived =
        new ServerError(error.status(), error.code(), "", ErrorCategory.ARCHIVED);
    return switch (head(file).getOrDefault("archival-state", "")) {
      case "Archived" -> archived.explain(uri);
      case "Restoring" ->
          StoreException.failed(
              uri, "the object is archived, and still being restored. Run again later.", archived);
      default -> failure;
    };
  }

  private Response pinned(Request request, Entry file) throws StoreException {
    if (file.version().isEmpty()) {
      return bucket.send(request);
    }
    request.header("if-match", file.version());
    Response response = bucket.onListed(file, () -> bucket.send(request));
    return bucket.requireVersion(response, Etags.unquote(response.header("etag")), file);
  }

  /** By ListObjects. */
  Page page(PageRequest wanted) throws StoreException {
    Request request =
        Request.at("GET", "o", wanted.prefix())
            .query("fields", "name,size,etag,timeModified")
            .query("limit", wanted.keys())
            .query("prefix", wanted.prefixOrNull())
            .query("delimiter", wanted.delimiter())
            .query("start", wanted.token())
            .query("startAfter", wanted.startAfter());
    return bucket.json(request, OciReader::readPage);
  }

  private static Page readPage(Json result) throws IOException {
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
              HttpDates.isoMillis(object.required("timeModified")),
              Etags.unquote(object.required("etag"))));
    }
    return new Page(entries, result.texts("prefixes"), result.text("nextStartWith"));
  }
}
