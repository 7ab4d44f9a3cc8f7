package dev.barge.store.s3;

import dev.barge.http.Response;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.Tags;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds and reads objects. */
record S3Reader(Bucket bucket) {
  static final String LINK_TYPE = "Symlink";

  @Nullable Entry object(String key) throws StoreException {
    Map<String, String> headers = headOrNull(key);
    if (headers == null) {
      return null;
    }
    return LINK_TYPE.equals(headers.get(bucket.headers.prefix() + "object-type"))
        ? link(key)
        : Page.entry(key, headers);
  }

  /** OSS lists a link with its own size and ETag, reads its target, and copies it as a link. */
  static Entry link(String key) {
    return Entry.unusable(
        key, "is a symbolic link, which is not followed. Copy its target, or --exclude it.");
  }

  @Nullable Map<String, String> headOrNull(String key) throws StoreException {
    return OrNull.ifMissing(() -> head(key, null));
  }

  /** The headers of an object, which must be the listed version if one is given. */
  Map<String, String> head(String key, @Nullable Entry listed) throws StoreException {
    try (Response response = send(Request.object("HEAD", key), listed)) {
      return response.headers();
    }
  }

  Map<String, String> tags(Entry file) throws StoreException {
    Request request = Request.object("GET", file.path()).query("tagging", "");
    return bucket.onListed(
        file, () -> bucket.xml(request, "Tagging", (result, reply) -> Tags.in(result)));
  }

  Download read(Entry file, ByteRange range) throws StoreException {
    Response response = send(ObjectDownload.request(file, range), file);
    return ObjectDownload.of(
        bucket.uri(file.path()), file, range, response, bucket.headers.details(response.headers()));
  }

  private Response send(Request request, @Nullable Entry listed) throws StoreException {
    request.headers(bucket.options.customerKey());
    if (request.headers.containsKey("range")) {
      request.headers(bucket.service.rangeHeaders());
    } else if (!bucket.service.profile().reportsCrc64()) {
      request.header("x-amz-checksum-mode", "ENABLED");
    }
    if (listed == null || listed.version().isEmpty()) {
      return asStored(request);
    }
    Response response;
    try {
      response = asStored(request.ifVersion(listed.version()));
    } catch (StoreException e) {
      // SeaweedFS calls a missing object a failed condition.
      boolean gone =
          e.kind() == Kind.NOT_FOUND
              || (e.kind() == Kind.CHANGED
                  && !bucket.isKnownServer()
                  && headOrNull(listed.path()) == null);
      throw gone ? StoreException.vanished(bucket.uri(listed.path())) : e;
    }
    return bucket.requireVersion(response, response.header("etag"), listed);
  }

  /**
   * R2 unpacks an object that is stored in gzip unless that is accepted, and may pack any other if
   * it is.
   */
  private Response asStored(Request request) throws StoreException {
    Response response = bucket.send(request);
    String etag = Objects.requireNonNullElse(response.header("etag"), "");
    boolean unpacked =
        bucket.isCloudflare()
            && (etag.startsWith("W/") || response.header("content-length") == null);
    if (!unpacked) {
      return response;
    }
    response.close();
    return bucket.send(request.header("accept-encoding", "gzip"));
  }
}
