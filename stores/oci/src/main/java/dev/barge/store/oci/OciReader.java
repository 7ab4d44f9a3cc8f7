package dev.barge.store.oci;

import dev.barge.http.HttpDates;
import dev.barge.http.Response;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds objects, and reads exactly the versions that were listed. */
final class OciReader {
  private final Bucket bucket;

  OciReader(Bucket bucket) {
    this.bucket = bucket;
  }

  @Nullable Entry object(String key) throws StoreException {
    Map<String, String> headers = Bucket.nameProblem(key) == null ? headOrNull(key) : null;
    return headers == null
        ? null
        : Page.entry(
            key,
            ObjectHeaders.size(headers),
            HttpDates.millis(headers.get("last-modified")),
            ObjectHeaders.version(headers.get("etag")));
  }

  @Nullable Map<String, String> headOrNull(String key) throws StoreException {
    try {
      return bucket.call(bucket.onObject("HEAD", key));
    } catch (StoreException e) {
      if (e.kind() == Kind.NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  Map<String, String> head(Entry file) throws StoreException {
    try (Response response = pinned(bucket.onObject("HEAD", file.path()), file)) {
      return response.headers();
    }
  }

  Download read(Entry file, ByteRange range) throws StoreException {
    Request request =
        bucket.onObject("GET", file.path()).headers(ObjectDownload.requestHeaders(file, range));
    Response response;
    try {
      response = pinned(request, file);
    } catch (StoreException e) {
      throw archivedOr(e, file);
    }
    return ObjectDownload.of(
        bucket.uri(file.path()), file, range, response, ObjectHeaders.details(response.headers()));
  }

  /** The object's state is documented, where the error for reading an archived one is not. */
  private StoreException archivedOr(StoreException failure, Entry file) throws StoreException {
    ServerError error = ServerError.behind(failure);
    if (error == null || (error.status() != 409 && error.status() != 400)) {
      return failure;
    }
    String uri = bucket.uri(file.path());
    ServerError archived = new ServerError(error.status(), error.code(), "", Trouble.ARCHIVED);
    return switch (head(file).getOrDefault("archival-state", "")) {
      case "Archived" -> archived.explain(uri);
      case "Restoring" ->
          new StoreException(
              Kind.FAILED,
              uri,
              "the object is archived, and still being restored. Run again later.",
              archived);
      default -> failure;
    };
  }

  private Response pinned(Request request, Entry file) throws StoreException {
    if (file.version().isEmpty()) {
      return bucket.send(request);
    }
    request.headers.put("if-match", file.version());
    Response response;
    try {
      response = bucket.send(request);
    } catch (StoreException e) {
      throw e.kind() == Kind.NOT_FOUND ? StoreException.vanished(bucket.uri(file.path())) : e;
    }
    if (!ObjectHeaders.version(response.header("etag")).equals(file.version())) {
      response.close();
      throw StoreException.changed(bucket.uri(file.path()));
    }
    return response;
  }
}
