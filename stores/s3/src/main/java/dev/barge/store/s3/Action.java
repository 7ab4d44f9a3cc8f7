package dev.barge.store.s3;

import dev.barge.http.objects.Request;

/** What a request does, with the action that each service's policies call it. */
public enum Action {
  LIST("ListBucket", "ListObjects", "GetBucket"),
  VERSIONING("GetBucketVersioning", "GetBucketVersioning", "GetBucketVersioning"),
  HEAD("GetObject", "GetObject", "HeadObject"),
  GET("GetObject", "GetObject", "GetObject"),
  TAGS("GetObjectTagging", "GetObjectTagging", "GetObjectTagging"),
  PUT("PutObject", "PutObject", "PutObject"),
  BEGIN("PutObject", "PutObject", "InitiateMultipartUpload"),
  PART("PutObject", "PutObject", "UploadPart"),
  COMPLETE("PutObject", "PutObject", "CompleteMultipartUpload"),
  LIST_PARTS("ListMultipartUploadParts", "ListParts", "ListParts"),
  ABORT("AbortMultipartUpload", "AbortMultipartUpload", "AbortMultipartUpload"),
  DELETE("DeleteObject", "DeleteObject", "DeleteObject");

  public final String inS3;
  public final String inOss;
  public final String inCos;

  Action(String inS3, String inOss, String inCos) {
    this.inS3 = inS3;
    this.inOss = inOss;
    this.inCos = inCos;
  }

  public static Action of(Request request) {
    if (request.key == null) {
      return request.query.containsKey("delete")
          ? DELETE
          : request.query.containsKey("versioning") ? VERSIONING : LIST;
    }
    boolean ofUpload = request.query.containsKey("uploadId");
    return switch (request.method) {
      case "HEAD" -> HEAD;
      case "GET" -> ofUpload ? LIST_PARTS : request.query.containsKey("tagging") ? TAGS : GET;
      case "PUT" -> ofUpload ? PART : PUT;
      case "POST" -> ofUpload ? COMPLETE : BEGIN;
      default -> ofUpload ? ABORT : DELETE;
    };
  }
}
