package dev.barge.store.azure;

import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Objects;

/** Reads and explains the Blob service's error replies. */
final class AzureErrors {
  private AzureErrors() {}

  /** A reply to HEAD has no body, but every error has its code in a header too. */
  static ServerError of(Response response, Xml body) {
    String message = body.child("Message").text();
    String code =
        Objects.requireNonNullElse(response.header("x-ms-error-code"), body.child("Code").text());
    return new ServerError(response, code, message, category(response.status(), code, message));
  }

  private static ErrorCategory category(int status, String code, String message) {
    return switch (code) {
      case "ContainerNotFound", "FilesystemNotFound" -> ErrorCategory.NO_BUCKET;
      case "AuthenticationFailed", "InvalidAuthenticationInfo" -> ErrorCategory.KEYS_REFUSED;
      case "BlobAlreadyExists", "PathAlreadyExists" -> ErrorCategory.TAKEN;
      case "PublicAccessNotPermitted" -> ErrorCategory.DENIED;
      case "BlobArchived", "BlobBeingRehydrated" -> ErrorCategory.ARCHIVED;
      case "Md5Mismatch", "Crc64Mismatch" -> ErrorCategory.DAMAGED;
      case "OperationTimedOut" -> ErrorCategory.THROTTLED;
      // It comes under 412, which otherwise means that the blob has changed.
      case "LeaseIdMissing" -> ErrorCategory.OTHER;
      // Azurite has no code of its own for this.
      default ->
          status == 400 && message.contains("contentMD5")
              ? ErrorCategory.DAMAGED
              : ErrorCategory.ofStatus(status);
    };
  }

  /** What a request takes, as a SAS token's letter and as a role. */
  static String right(Request request) {
    String operation = request.query.getOrDefault("comp", "");
    String words = "the SAS permission %s or the role Storage Blob Data %s";
    if (operation.equals("tags")) {
      return words.formatted("t", "Owner");
    }
    if (request.isRead()) {
      return words.formatted(operation.equals("list") ? "l" : "r", "Reader");
    }
    return words.formatted(request.method.equals("PUT") ? "w" : "d", "Contributor");
  }

  static boolean has(StoreException failure, String code) {
    return ServerError.codeOf(failure).equals(code);
  }

  /** Whether a blob takes no blocks, because the Data Lake API wrote it or it is archived. */
  static boolean refusesBlocks(StoreException failure) {
    return isDataLakeFile(failure) || has(failure, "BlobArchived");
  }

  static boolean lacksTags(ServerError error) {
    return error
        .code()
        .matches(
            "FeatureNotYetSupportedForHierarchicalNamespaceAccounts|BlobTagsNotSupportedForAccountType");
  }

  static boolean isDataLakeFile(StoreException failure) {
    return has(failure, "BlobOperationNotSupported");
  }

  static StoreException explain(ServerError error, String uri) {

    return switch (error.code()) {
      case "ContainerNotFound", "FilesystemNotFound" ->
          error.explain(
              uri, Kind.INVALID, "no such container", "Check its name and account, or create it.");
      case "AuthorizationFailure" ->
          error.explain(
              uri,
              Kind.DENIED,
              "access denied",
              "Check the credentials and the account's firewall.");
      case "AuthorizationPermissionMismatch" ->
          error.explain(
              uri,
              Kind.DENIED,
              "access denied",
              "Check the SAS token's permissions, or the identity's Storage Blob Data role.");
      case "BlobArchived" ->
          error.explain(uri, Kind.FAILED, "the blob is archived", "Rehydrate it and run again.");
      case "BlobBeingRehydrated" ->
          error.explain(
              uri, Kind.FAILED, "the blob is still being rehydrated", "Run again once it is.");
      case "BlobOperationNotSupported" ->
          error.explain(
              uri,
              Kind.FAILED,
              "the Blob API cannot change a file that ABFS or NFS wrote",
              "Run again, or delete it.");
      case "LeaseIdMissing" ->
          error.explain(
              uri,
              Kind.FAILED,
              "another program has a lease on the blob",
              "Run again once it ends.");
      case "SnapshotsPresent" ->
          error.explain(
              uri, Kind.FAILED, "the blob has snapshots", "Delete them if they are not needed.");
      case "InvalidBlobType" ->
          error.explain(
              uri, Kind.CONFLICT, "an append or page blob has this name", "Move it away.");
      case "PathConflict" ->
          error.explain(
              uri,
              Kind.CONFLICT,
              "a file is where a directory is needed, or the reverse",
              "Move it away.");
      case "InvalidBlobOrBlock" ->
          error.explain(
              uri,
              Kind.CONFLICT,
              "another program has an unfinished upload to this name",
              "Let it finish, or write and delete an empty blob of this name.");
      // This kind has the file sent again.
      case "InvalidBlockList" ->
          error.explain(
              uri,
              Kind.CORRUPT,
              "another write to this name discarded the uploaded blocks",
              "Run again once that is over.");
      default -> error.explain(uri);
    };
  }

  static StoreException explain(ServerError error, String uri, Credentials.Refusal refusal) {

    return switch (refusal) {
      case WRONG ->
          error.explain(
              uri,
              Kind.DENIED,
              "the credentials were refused",
              "Check that they are this account's.");
      case EXPIRED ->
          error.explain(uri, Kind.DENIED, "the SAS token has expired", "Get a new one.");
      case CLOCK_SKEW ->
          error.explain(
              uri, Kind.DENIED, "this machine's clock differs from the server's", "Set the clock.");
      case RENEWED ->
          error.explain(
              uri, Kind.UNAVAILABLE, "new tokens keep being refused", "Check the identity.");
    };
  }

  static StoreException withoutCredentials(ServerError error, String uri, String host) {
    return error.explain(
        uri,
        Kind.DENIED,
        "access denied, and no credentials are set",
        "Set fs.azure.account.key." + host + ", a SAS token or an OAuth identity.");
  }
}
