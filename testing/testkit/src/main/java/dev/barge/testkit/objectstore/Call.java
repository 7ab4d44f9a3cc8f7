package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.HttpConnection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated request, and all that serving it needs.
 *
 * @param signature null if the request is anonymous
 */
record Call(
    ServerState server,
    HttpConnection connection,
    S3Request request,
    @Nullable Signature signature,
    @Nullable Fault fault) {
  static boolean isChecksumHeader(String name) {
    return name.startsWith("x-amz-checksum-")
        || name.equals("x-amz-sdk-checksum-algorithm")
        || name.equals("x-amz-trailer")
        || name.equals("x-amz-mp-object-size");
  }

  /** The header's value; empty if it is absent, or if this server would not know it. */
  String header(String name) {
    return isChecksumHeader(name) && !server.supportsChecksums() ? "" : request.header(name);
  }

  boolean has(String header) {
    return !header(header).isEmpty();
  }

  boolean has(Quirk quirk) {
    return server.quirks.contains(quirk);
  }

  Bucket bucket() {
    return bucket(request.bucket());
  }

  Bucket bucket(String name) {
    Bucket bucket = server.bucket(name);
    if (bucket.requesterPays
        && (signature == null || !header("x-amz-request-payer").equals("requester"))) {
      throw Refusal.accessDenied("Access Denied");
    }
    return bucket;
  }

  StoredObject object(String bucket, String key) {
    StoredObject object = bucket(bucket).objects.get(key);
    if (object == null) {
      server.accounts.require(request, Action.LIST_BUCKET);
      if (has(Quirk.DENIES_MISSING_KEYS)) {
        throw Refusal.accessDenied("");
      }
      throw Refusal.noSuchKey();
    }
    return object;
  }

  /** Those of a write's or delete's headers that the server will hold it to. */
  Map<String, String> conditions(Map<String, String> headers) {
    boolean namesEtag = headers.containsKey("if-match");
    if (has(Quirk.IGNORES_CONDITIONS) || !(namesEtag || headers.containsKey("if-none-match"))) {
      return Map.of();
    }
    if (has(Quirk.REJECTS_CONDITIONS)) {
      throw Refusal.notImplemented(
          "A header you provided implies functionality that is not implemented");
    }
    if (namesEtag) {
      server.accounts.require(request, Action.GET_OBJECT);
    }
    return headers;
  }

  /** The most entries that a page may hold. */
  int pageSize(String parameter) {
    return Math.min(server.pageSize, request.number(parameter, ServerState.MAX_PAGE_SIZE));
  }

  /** The algorithm that the server is asked to sum a copy or a multipart upload with. */
  @Nullable Algorithm requestedAlgorithm() {
    return has("x-amz-checksum-algorithm")
        ? Algorithm.parse(header("x-amz-checksum-algorithm"))
        : null;
  }

  /** The algorithm of the checksum that comes with the request, in a header or a trailer. */
  @Nullable Algorithm claimedAlgorithm() {
    List<Algorithm> claimed =
        Stream.of(Algorithm.values())
            .filter(
                algorithm ->
                    has(algorithm.header())
                        || header("x-amz-trailer").equalsIgnoreCase(algorithm.header()))
            .toList();
    if (!claimed.isEmpty() && has("content-md5") && has(Quirk.TAKES_ONE_CHECKSUM)) {
      throw Refusal.invalidRequest("You can only specify one non-default checksum at a time.");
    }
    if (claimed.size() > 1) {
      throw Refusal.invalidRequest("Expecting a single x-amz-checksum- header");
    }
    String named = header("x-amz-sdk-checksum-algorithm");
    if (!named.isEmpty() && !claimed.contains(Algorithm.parse(named))) {
      throw Refusal.invalidRequest(
          "x-amz-sdk-checksum-algorithm specified, but no corresponding x-amz-checksum-* or x-amz-trailer headers were found");
    }
    return claimed.isEmpty() ? null : claimed.get(0);
  }
}
