package dev.barge.store.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the error replies of both APIs. */
final class GcsErrors {
  private GcsErrors() {}

  /** Closes the reply. */
  static ServerError of(Response response) {
    try (response) {
      return of(response, response.document());
    } catch (IOException e) {
      return error(response, null, null);
    }
  }

  static ServerError of(Response response, byte[] body) {
    try {
      if (new String(body, UTF_8).stripLeading().startsWith("<")) {
        Xml error = Xml.parseWithoutNames(body);
        String details = error.text("Details");
        return error(
            response, error.text("Code"), details != null ? details : error.text("Message"));
      }
      Json error = Json.parse(body).object("error");
      List<Json> causes = error.objects("errors");
      return error(
          response, causes.isEmpty() ? null : causes.get(0).text("reason"), error.text("message"));
    } catch (IOException e) {
      return error(response, null, null);
    }
  }

  private static ServerError error(
      Response response, @Nullable String code, @Nullable String message) {
    String known = Objects.requireNonNullElse(code, "");
    String text = Objects.requireNonNullElse(message, "").lines().findFirst().orElse("");
    return new ServerError(response, known, text, trouble(response.status(), known, text));
  }

  private static Trouble trouble(int status, String code, String text) {
    // The JSON API has no codes of its own for these two.
    if (status == 404 && text.contains("bucket does not exist")) {
      return Trouble.NO_BUCKET;
    }
    if (status == 400 && text.contains("match calculated")) {
      return Trouble.DAMAGED;
    }
    return switch (code) {
      case "NoSuchBucket" -> Trouble.NO_BUCKET;
      case "BadDigest", "CrcMismatch" -> Trouble.DAMAGED;
      case "rateLimitExceeded", "userRateLimitExceeded", "SlowDown" -> Trouble.THROTTLED;
      case "RequestTimeout", "IncompleteBody", "InternalError" -> Trouble.FAILING;
      // Gone is the server's state of an upload or a rewrite, so it takes a new one.
      default -> status == 410 ? Trouble.FAILING : Trouble.ofStatus(status);
    };
  }
}
