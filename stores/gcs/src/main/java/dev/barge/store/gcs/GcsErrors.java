package dev.barge.store.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import java.util.List;
import java.util.Objects;

/** Reads the error replies of both APIs. */
final class GcsErrors {
  private GcsErrors() {}

  static ServerError of(Response response, byte[] body) {
    if (new String(body, UTF_8).stripLeading().startsWith("<")) {
      Xml error = Xml.parseError(body);
      return error(
          response,
          error.child("Code").text(),
          Objects.requireNonNullElse(error.text("Details"), error.child("Message").text()));
    }
    Json error = Json.parseError(body).object("error");
    List<Json> causes = error.objects("errors");
    return error(
        response,
        causes.isEmpty() ? "" : causes.get(0).textOrEmpty("reason"),
        error.textOrEmpty("message"));
  }

  private static ServerError error(Response response, String code, String message) {
    String text = message.lines().findFirst().orElse("");
    return new ServerError(response, code, text, category(response.status(), code, text));
  }

  private static ErrorCategory category(int status, String code, String text) {
    // The JSON API has no codes of its own for these two.
    if (status == 404 && text.contains("bucket does not exist")) {
      return ErrorCategory.NO_BUCKET;
    }
    if (status == 400 && text.contains("match calculated")) {
      return ErrorCategory.DAMAGED;
    }
    return switch (code) {
      case "NoSuchBucket" -> ErrorCategory.NO_BUCKET;
      case "BadDigest", "CrcMismatch" -> ErrorCategory.DAMAGED;
      case "rateLimitExceeded", "userRateLimitExceeded", "SlowDown" -> ErrorCategory.THROTTLED;
      case "RequestTimeout", "IncompleteBody", "InternalError" -> ErrorCategory.FAILING;
      // Gone is the server's state of an upload or a rewrite, so it takes a new one.
      default -> status == 410 ? ErrorCategory.FAILING : ErrorCategory.ofStatus(status);
    };
  }

  /** The permission that a request takes. */
  static String right(Request request) {
    boolean ofUpload =
        request.query.containsKey("uploadId") || request.query.containsKey("uploads");
    return switch (request.method) {
      case "GET", "HEAD" ->
          ofUpload
              ? "storage.multipartUploads.listParts"
              : request.query.containsKey("maxResults")
                  ? "storage.objects.list"
                  : "storage.objects.get";
      case "DELETE" -> ofUpload ? "storage.multipartUploads.abort" : "storage.objects.delete";
      default ->
          (ofUpload ? "storage.multipartUploads.create and " : "")
              + "storage.objects.create, and to replace an object storage.objects.delete";
    };
  }
}
