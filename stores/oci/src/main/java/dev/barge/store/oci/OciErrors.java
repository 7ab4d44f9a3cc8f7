package dev.barge.store.oci;

import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;

/** Reads OCI's error replies. */
final class OciErrors {
  /** The server allows five minutes, some of which a shared signature may have used up. */
  private static final long TELLING_SKEW_MILLIS = 5 * 60_000 - Signer.REUSE_MILLIS;

  private OciErrors() {}

  static ServerError of(Response response, byte[] body) {
    Json error = Json.parseError(body);
    String code = error.textOrEmpty("code");
    String message = error.textOrEmpty("message");
    return new ServerError(response, code, message, category(response, code, message));
  }

  /** The permission that a request takes. */
  static String right(Request request) {
    boolean ofUpload = request.query.containsKey("uploadId");
    if (request.method.equals("DELETE") || request.path.equals(OciDeletes.BATCH)) {
      return "OBJECT_DELETE";
    }
    if (request.isRead()) {
      return ofUpload || request.query.containsKey("limit") ? "OBJECT_INSPECT" : "OBJECT_READ";
    }
    return ofUpload && request.method.equals("POST")
        ? "BUCKET_READ, OBJECT_CREATE, OBJECT_READ and OBJECT_OVERWRITE"
        : "OBJECT_CREATE or OBJECT_OVERWRITE";
  }

  private static ErrorCategory category(Response response, String code, String message) {
    int status = response.status();
    if (status == 401) {
      // Every 401 has the same code, so only the server's date tells a wrong clock.
      long theirs = HttpDates.millis(response.header("date"));
      return theirs != 0 && Math.abs(theirs - System.currentTimeMillis()) > TELLING_SKEW_MILLIS
          ? ErrorCategory.CLOCK_SKEW
          : ErrorCategory.KEYS_REFUSED;
    }
    if (status == 400 && (code.startsWith("Unmatched") || message.startsWith("The computed "))) {
      return ErrorCategory.DAMAGED;
    }
    return switch (code) {
      case "BucketNotFound", "NamespaceNotFound", "NotAuthorizedOrNotFound" -> ErrorCategory.DENIED;
      case "QuotaExceeded", "StorageLimitExceeded" -> ErrorCategory.FULL;
      case "IncorrectState", "LockConflict", "ConcurrentObjectUpdate" -> ErrorCategory.FAILING;
      default -> ErrorCategory.ofStatus(status);
    };
  }

  /** {@code ifRefused} is what to do if the credentials were not accepted. */
  static StoreException explain(ServerError error, String uri, String ifRefused) {
    if (error.category() == ErrorCategory.KEYS_REFUSED) {
      return error.explain(uri, Kind.DENIED, "the credentials were refused", ifRefused);
    }
    if (error.category() == ErrorCategory.DENIED && error.status() == 404) {
      // OCI does not let on which it is.
      return error.explain(
          uri,
          Kind.DENIED,
          "no such bucket, or access denied",
          "Check the bucket's name, namespace and region, and the policy for these credentials.");
    }
    return error.explain(uri);
  }

  /** Whether the server did not accept the signature, as opposed to the action. */
  static boolean isAboutCredentials(StoreException failure) {
    ServerError error = ServerError.causeOf(failure);
    return error == null || error.status() == 401;
  }
}
