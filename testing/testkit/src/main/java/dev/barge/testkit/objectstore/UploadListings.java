package dev.barge.testkit.objectstore;

import java.util.Comparator;
import java.util.List;

/** ListParts and ListMultipartUploads. */
final class UploadListings {
  private UploadListings() {}

  static Reply parts(Call call) {
    S3Request request = call.request();
    Upload upload = call.bucket().upload(request);
    int marker = request.number("part-number-marker", 0);
    int limit = call.pageSize("max-parts");
    var remaining = List.copyOf(upload.parts().tailMap(marker, false).entrySet());
    Xml result =
        new Xml("ListPartsResult")
            .add("Bucket", request.bucket())
            .add("Key", Xml.printable(upload.key()))
            .add("UploadId", upload.id())
            .add("PartNumberMarker", marker)
            .add("MaxParts", limit)
            .add("IsTruncated", remaining.size() > limit);
    for (var entry : remaining.subList(0, Math.min(limit, remaining.size()))) {
      StoredObject part = entry.getValue();
      marker = entry.getKey();
      result.add(
          new Xml("Part")
              .add("PartNumber", marker)
              .add("LastModified", part.modified())
              .add("ETag", part.etag())
              .add("Size", part.content().length())
              .addChecksum(part.checksum()));
    }
    return Reply.ok(describe(upload, result.add("NextPartNumberMarker", marker)));
  }

  static Reply uploads(Call call) {
    S3Request request = call.request();
    if (!request.parameter("delimiter").isEmpty()) {
      throw Refusal.notImplemented("The fake does not group uploads by a delimiter");
    }
    var names = NameEncoding.of(request);
    int limit = call.pageSize("max-uploads");
    List<Upload> remaining =
        call.bucket().uploads.values().stream()
            .filter(
                upload ->
                    upload.key().startsWith(request.parameter("prefix"))
                        && isPastMarkers(upload, request))
            .sorted(Comparator.comparing(Upload::key, Bucket.KEY_ORDER).thenComparing(Upload::id))
            .toList();
    List<Upload> page = remaining.subList(0, Math.min(limit, remaining.size()));
    Xml result =
        new Xml("ListMultipartUploadsResult")
            .add("Bucket", request.bucket())
            .add("Prefix", names.encode(request.parameter("prefix")))
            .add("EncodingType", names.type())
            .add("MaxUploads", limit)
            .add("IsTruncated", remaining.size() > limit);
    if (!page.isEmpty()) {
      Upload last = page.get(page.size() - 1);
      result.add("NextKeyMarker", names.encode(last.key())).add("NextUploadIdMarker", last.id());
    }
    for (Upload upload : page) {
      result.add(
          describe(
              upload,
              new Xml("Upload")
                  .add("Key", names.encode(upload.key()))
                  .add("UploadId", upload.id())
                  .add("Initiated", upload.started())));
    }
    return Reply.ok(result);
  }

  private static boolean isPastMarkers(Upload upload, S3Request request) {
    int order = Bucket.KEY_ORDER.compare(upload.key(), request.parameter("key-marker"));
    String idMarker = request.parameter("upload-id-marker");
    return order > 0 || (order == 0 && !idMarker.isEmpty() && upload.id().compareTo(idMarker) > 0);
  }

  private static Xml describe(Upload upload, Xml element) {
    return element
        .add("StorageClass", upload.attributes().storageClass())
        .add("ChecksumAlgorithm", upload.algorithm())
        .add("ChecksumType", upload.algorithm() == null ? null : upload.checksumType());
  }
}
