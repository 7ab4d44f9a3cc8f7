package dev.barge.store.s3;

import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import java.util.Objects;

/** Reads S3's error replies. */
final class S3Errors {
  /** Another request for the key came between a conditional one's start and its end. */
  static final String RACE = "ConditionalRequestConflict";

  private S3Errors() {}

  static ServerError of(Response response, Xml body) {
    String code = body.child("Code").text();
    return new ServerError(
        response, code, body.child("Message").text(), trouble(response.status(), code));
  }

  /** The bucket's region, or empty if the reply does not name it. */
  static String region(Response response, Xml body) {
    return Objects.requireNonNullElse(
        response.header("x-amz-bucket-region"), body.child("Region").text());
  }

  /** Whether the server has turned down something that it does not implement. */
  static boolean isUnsupported(ServerError error) {
    return error.status() == 501
        || (error.status() == 400
            && error.code().matches("InvalidArgument|InvalidRequest|NotImplemented"));
  }

  static Trouble trouble(int status, String code) {
    return switch (code) {
      case "NoSuchBucket" -> Trouble.NO_BUCKET;
      case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "InvalidTokenId" ->
          Trouble.KEYS_REFUSED;
      case "ExpiredToken", "TokenRefreshRequired" -> Trouble.EXPIRED;
      case "RequestTimeTooSkewed" -> Trouble.CLOCK_SKEW;
      // It may come under status 200.
      case "PreconditionFailed" -> Trouble.CHANGED;
      case "InvalidObjectState" -> Trouble.ARCHIVED;
      case "BadDigest", "XAmzContentChecksumMismatch", "XAmzContentSHA256Mismatch" ->
          Trouble.DAMAGED;
      case "XMinioStorageFull", "XMinioAdminBucketQuotaExceeded", "QuotaExceeded" -> Trouble.FULL;
      case "SlowDown",
          "RequestLimitExceeded",
          "Throttling",
          "ThrottlingException",
          "KMS.ThrottlingException" ->
          Trouble.THROTTLED;
      // MinIO says this of an object that has rotted, which no wait mends.
      case "SlowDownRead" -> Trouble.FAILING;
      case "RequestTimeout", "IncompleteBody", "OperationAborted", "InternalError", RACE ->
          Trouble.FAILING;
      default -> Trouble.ofStatus(status);
    };
  }
}
