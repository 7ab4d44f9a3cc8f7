package dev.barge.store.s3;

import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.ServerError;

/** Reads S3's error replies. */
public final class S3Errors {
  /** Another request for the key came between a conditional one's start and its end. */
  static final String RACE = "ConditionalRequestConflict";

  private S3Errors() {}

  public static ServerError of(Response response, Xml body) {
    String code = body.child("Code").text();
    return new ServerError(
        response, code, body.child("Message").text(), category(response.status(), code));
  }

  /** Whether the server has turned down something that it does not implement. */
  static boolean isUnsupported(ServerError error) {
    return error.status() == 501
        || (error.status() == 400
            && error.code().matches("InvalidArgument|InvalidRequest|NotImplemented"));
  }

  public static ErrorCategory category(int status, String code) {
    return switch (code) {
      case "NoSuchBucket" -> ErrorCategory.NO_BUCKET;
      case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "InvalidTokenId" ->
          ErrorCategory.KEYS_REFUSED;
      case "ExpiredToken", "TokenRefreshRequired" -> ErrorCategory.EXPIRED;
      case "RequestTimeTooSkewed" -> ErrorCategory.CLOCK_SKEW;
      // It may come under status 200.
      case "PreconditionFailed" -> ErrorCategory.CHANGED;
      case "InvalidObjectState" -> ErrorCategory.ARCHIVED;
      case "BadDigest", "XAmzContentChecksumMismatch", "XAmzContentSHA256Mismatch" ->
          ErrorCategory.DAMAGED;
      case "XMinioStorageFull", "XMinioAdminBucketQuotaExceeded", "QuotaExceeded" ->
          ErrorCategory.FULL;
      case "SlowDown",
          "RequestLimitExceeded",
          "Throttling",
          "ThrottlingException",
          "KMS.ThrottlingException" ->
          ErrorCategory.THROTTLED;
      // MinIO says this of an object that has rotted, which no wait mends.
      case "SlowDownRead" -> ErrorCategory.FAILING;
      case "RequestTimeout", "IncompleteBody", "OperationAborted", "InternalError", RACE ->
          ErrorCategory.FAILING;
      default -> ErrorCategory.ofStatus(status);
    };
  }
}
