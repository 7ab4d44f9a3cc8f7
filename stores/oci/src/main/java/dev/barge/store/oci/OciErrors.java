package dev.barge.store.oci;

import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.util.Objects;

/** Reads OCI's error replies. */
final class OciErrors {
  /** The server allows five minutes, some of which a shared signature may have used up. */
  private static final long TELLING_SKEW_MILLIS = 5 * 60_000 - Signer.REUSE_MILLIS;

  private OciErrors() {}

  /** Closes the reply. */
  static ServerError of(Response response) {
    String code = "";
    String message = "";
    try (response) {
      Json body = Json.parse(response.document());
      code = Objects.requireNonNullElse(body.text("code"), "");
      message = Objects.requireNonNullElse(body.text("message"), "");
    } catch (IOException ignored) {
      // A reply to HEAD has no body, and a proxy's is not JSON. The status must do.
    }
    return new ServerError(response, code, message, trouble(response, code, message));
  }

  private static Trouble trouble(Response response, String code, String message) {
    int status = response.status();
    if (status == 401) {
      // Every 401 has the same code, so only the server's date tells a wrong clock.
      long theirs = HttpDates.millis(response.header("date"));
      return theirs != 0 && Math.abs(theirs - System.currentTimeMillis()) > TELLING_SKEW_MILLIS
          ? Trouble.CLOCK_SKEW
          : Trouble.KEYS_REFUSED;
    }
    if (status == 400 && (code.startsWith("Unmatched") || message.startsWith("The computed "))) {
      return Trouble.DAMAGED;
    }
    return switch (code) {
      case "BucketNotFound", "NamespaceNotFound", "NotAuthorizedOrNotFound" -> Trouble.DENIED;
      case "QuotaExceeded", "StorageLimitExceeded" -> Trouble.FULL;
      case "IncorrectState", "LockConflict", "ConcurrentObjectUpdate" -> Trouble.FAILING;
      default -> Trouble.ofStatus(status);
    };
  }

  /** {@code ifRefused} is what to do if the credentials were not accepted. */
  static StoreException explain(ServerError error, String uri, String ifRefused) {
    if (error.trouble() == Trouble.KEYS_REFUSED) {
      return denied(error, uri, "the credentials were refused", ifRefused);
    }
    if (error.trouble() == Trouble.DENIED && error.status() == 404) {
      // OCI does not let on which it is.
      return denied(
          error,
          uri,
          "no such bucket, or access denied",
          "Check the bucket's name, namespace and region, and the policy for these credentials.");
    }
    return error.explain(uri);
  }

  static StoreException denied(ServerError error, String uri, String cause, String cure) {
    return error.explain(uri, Kind.DENIED, cause, cure);
  }

  /** Whether the server did not accept the signature, as opposed to the action. */
  static boolean isAboutCredentials(StoreException failure) {
    ServerError error = ServerError.behind(failure);
    return error == null || error.status() == 401;
  }
}
