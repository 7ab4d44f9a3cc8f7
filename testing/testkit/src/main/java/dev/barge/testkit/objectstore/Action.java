package dev.barge.testkit.objectstore;

/** A permission, as IAM divides them: {@link #PUT_OBJECT} covers copies and multipart uploads. */
public enum Action {
  CREATE_BUCKET,
  /** Without it, as on AWS, a missing key gives 403 and not 404. */
  LIST_BUCKET,
  GET_BUCKET_VERSIONING,
  /** AWS also wants it for a write or delete that names an ETag. */
  GET_OBJECT,
  PUT_OBJECT,
  /** Without it, AWS does not tell that an object has tags. */
  GET_OBJECT_TAGGING,
  PUT_OBJECT_TAGGING,
  DELETE_OBJECT,
  ABORT_MULTIPART_UPLOAD,
  LIST_PARTS,
  LIST_MULTIPART_UPLOADS,
  ASSUME_ROLE
}
