package dev.barge.store.azure;

import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and explains the Blob service's error replies. */
final class AzureErrors {
  private AzureErrors() {}

  /** A reply to HEAD has no body, but every error has its code in a header too. */
  static ServerError of(Response response, @Nullable Xml body) {
    String message = field(body, "Message");
    String code =
        Objects.requireNonNullElse(response.header("x-ms-error-code"), field(body, "Code"));
    return new ServerError(response, code, message, trouble(response.status(), code, message));
  }

  private static String field(@Nullable Xml body, String name) {
    return body == null ? "" : Objects.requireNonNullElse(body.text(name), "");
  }

  private static Trouble trouble(int status, String code, String message) {
    return switch (code) {
      case "ContainerNotFound", "FilesystemNotFound" -> Trouble.NO_BUCKET;
      case "AuthenticationFailed", "InvalidAuthenticationInfo" -> Trouble.KEYS_REFUSED;
      case "BlobAlreadyExists", "PathAlreadyExists" -> Trouble.TAKEN;
      case "PublicAccessNotPermitted" -> Trouble.DENIED;
      case "BlobArchived", "BlobBeingRehydrated" -> Trouble.ARCHIVED;
      case "Md5Mismatch", "Crc64Mismatch" -> Trouble.DAMAGED;
      case "OperationTimedOut" -> Trouble.THROTTLED;
      // It comes under 412, which otherwise means that the blob has changed.
      case "LeaseIdMissing" -> Trouble.OTHER;
      // Azurite has no code of its own for this.
      default ->
          status == 400 && message.contains("contentMD5")
              ? Trouble.DAMAGED
              : Trouble.ofStatus(status);
    };
  }

  /** What a request takes, as a SAS token's letter and as a role. */
  static String right(Request request) {
    String operation = request.query.getOrDefault("comp", "");
    String words = "the SAS permission %s or the role Storage Blob Data %s";
    if (operation.equals("tags")) {
      return words.formatted("t", "Owner");
    }
    if (request.method.equals("GET") || request.method.equals("HEAD")) {
      return words.formatted(operation.equals("list") ? "l" : "r", "Reader");
    }
    return words.formatted(request.method.equals("PUT") ? "w" : "d", "Contributor");
  }

  static boolean has(StoreException failure, String code) {
    ServerError error = ServerError.behind(failure);
    return error != null && error.code().equals(code);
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
    Words words = new Words(error, uri);
    return switch (error.code()) {
      case "ContainerNotFound", "FilesystemNotFound" ->
          words.say(Kind.INVALID, "no such container", "Check its name and account, or create it.");
      case "AuthorizationFailure" ->
          words.say(
              Kind.DENIED, "access denied", "Check the credentials and the account's firewall.");
      case "AuthorizationPermissionMismatch" ->
          words.say(
              Kind.DENIED,
              "access denied",
              "Check the SAS token's permissions, or the identity's Storage Blob Data role.");
      case "BlobArchived" ->
          words.say(Kind.FAILED, "the blob is archived", "Rehydrate it and run again.");
      case "BlobBeingRehydrated" ->
          words.say(Kind.FAILED, "the blob is still being rehydrated", "Run again once it is.");
      case "BlobOperationNotSupported" ->
          words.say(
              Kind.FAILED,
              "the Blob API cannot change a file that ABFS or NFS wrote",
              "Run again, or delete it.");
      case "LeaseIdMissing" ->
          words.say(
              Kind.FAILED, "another program has a lease on the blob", "Run again once it ends.");
      case "SnapshotsPresent" ->
          words.say(Kind.FAILED, "the blob has snapshots", "Delete them if they are not needed.");
      case "InvalidBlobType" ->
          words.say(Kind.CONFLICT, "an append or page blob has this name", "Move it away.");
      case "PathConflict" ->
          words.say(
              Kind.CONFLICT,
              "a file is where a directory is needed, or the reverse",
              "Move it away.");
      case "InvalidBlobOrBlock" ->
          words.say(
              Kind.CONFLICT,
              "another program has an unfinished upload to this name",
              "Let it finish, or write and delete an empty blob of this name.");
      // This kind has the file sent again.
      case "InvalidBlockList" ->
          words.say(
              Kind.CORRUPT,
              "another write to this name discarded the uploaded blocks",
              "Run again once that is over.");
      default -> error.explain(uri);
    };
  }

  static StoreException explain(ServerError error, String uri, Credentials.Refusal refusal) {
    Words words = new Words(error, uri);
    return switch (refusal) {
      case WRONG ->
          words.say(
              Kind.DENIED, "the credentials were refused", "Check that they are this account's.");
      case EXPIRED -> words.say(Kind.DENIED, "the SAS token has expired", "Get a new one.");
      case CLOCK_SKEW ->
          words.say(
              Kind.DENIED, "this machine's clock differs from the server's", "Set the clock.");
      case RENEWED ->
          words.say(Kind.UNAVAILABLE, "new tokens keep being refused", "Check the identity.");
    };
  }

  static StoreException withoutCredentials(ServerError error, String uri, String host) {
    return new Words(error, uri)
        .say(
            Kind.DENIED,
            "access denied, and no credentials are set",
            "Set fs.azure.account.key." + host + ", a SAS token or an OAuth identity.");
  }

  private record Words(ServerError error, String uri) {
    StoreException say(Kind kind, String cause, String cure) {
      return error.explain(uri, kind, cause, cure);
    }
  }
}
