package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.RequestHead;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a request asks for. */
public enum Operation {
  CREATE_BUCKET(Action.CREATE_BUCKET),
  HEAD_BUCKET(Action.LIST_BUCKET),
  LIST_OBJECTS(Action.LIST_BUCKET),
  GET_BUCKET_VERSIONING(Action.GET_BUCKET_VERSIONING),
  GET_OBJECT_TAGGING(Action.GET_OBJECT_TAGGING),
  HEAD_OBJECT(Action.GET_OBJECT),
  GET_OBJECT(Action.GET_OBJECT),
  PUT_OBJECT(Action.PUT_OBJECT),
  COPY_OBJECT(Action.PUT_OBJECT),
  DELETE_OBJECT(Action.DELETE_OBJECT),
  /** Permission is checked for each key, inside a reply of 200. */
  DELETE_OBJECTS(null),
  CREATE_MULTIPART_UPLOAD(Action.PUT_OBJECT),
  UPLOAD_PART(Action.PUT_OBJECT),
  UPLOAD_PART_COPY(Action.PUT_OBJECT),
  COMPLETE_MULTIPART_UPLOAD(Action.PUT_OBJECT),
  ABORT_MULTIPART_UPLOAD(Action.ABORT_MULTIPART_UPLOAD),
  LIST_PARTS(Action.LIST_PARTS),
  LIST_MULTIPART_UPLOADS(Action.LIST_MULTIPART_UPLOADS),
  ASSUME_ROLE(Action.ASSUME_ROLE),
  /** Anything else; answered with 501. */
  UNSUPPORTED(null);

  /** Any other parameter, such as {@code acl}, would make the request a different operation. */
  private static final Set<String> KNOWN_PARAMETERS =
      Set.of(
          "x-id",
          "list-type",
          "prefix",
          "delimiter",
          "start-after",
          "continuation-token",
          "max-keys",
          "encoding-type",
          "fetch-owner",
          "uploads",
          "uploadId",
          "partNumber",
          "max-parts",
          "part-number-marker",
          "key-marker",
          "upload-id-marker",
          "max-uploads",
          "delete");

  final @Nullable Action action;

  Operation(@Nullable Action action) {
    this.action = action;
  }

  static Operation of(RequestHead head, String bucket, String key, Map<String, String> query) {
    if (head.method().equals("GET")
        && query.containsKey(key.isEmpty() ? "versioning" : "tagging")) {
      return key.isEmpty() ? GET_BUCKET_VERSIONING : GET_OBJECT_TAGGING;
    }
    if (!KNOWN_PARAMETERS.containsAll(query.keySet())) {
      return UNSUPPORTED;
    }
    if (bucket.isEmpty()) {
      return head.method().equals("POST") ? ASSUME_ROLE : UNSUPPORTED;
    }
    if (key.isEmpty()) {
      return onBucket(head.method(), query);
    }
    boolean copy = head.headers().containsKey("x-amz-copy-source");
    if (query.containsKey("uploadId")) {
      return onUpload(head.method(), copy);
    }
    return query.containsKey("partNumber") ? UNSUPPORTED : onObject(head.method(), copy, query);
  }

  private static Operation onBucket(String method, Map<String, String> query) {
    return switch (method) {
      case "PUT" -> CREATE_BUCKET;
      case "HEAD" -> HEAD_BUCKET;
      case "POST" -> query.containsKey("delete") ? DELETE_OBJECTS : UNSUPPORTED;
      case "GET" -> {
        if (query.containsKey("uploads")) {
          yield LIST_MULTIPART_UPLOADS;
        }
        yield "2".equals(query.get("list-type")) ? LIST_OBJECTS : UNSUPPORTED;
      }
      default -> UNSUPPORTED;
    };
  }

  private static Operation onUpload(String method, boolean copy) {
    return switch (method) {
      case "PUT" -> copy ? UPLOAD_PART_COPY : UPLOAD_PART;
      case "POST" -> COMPLETE_MULTIPART_UPLOAD;
      case "DELETE" -> ABORT_MULTIPART_UPLOAD;
      case "GET" -> LIST_PARTS;
      default -> UNSUPPORTED;
    };
  }

  private static Operation onObject(String method, boolean copy, Map<String, String> query) {
    return switch (method) {
      case "HEAD" -> HEAD_OBJECT;
      case "GET" -> GET_OBJECT;
      case "PUT" -> copy ? COPY_OBJECT : PUT_OBJECT;
      case "DELETE" -> DELETE_OBJECT;
      case "POST" -> query.containsKey("uploads") ? CREATE_MULTIPART_UPLOAD : UNSUPPORTED;
      default -> UNSUPPORTED;
    };
  }
}
