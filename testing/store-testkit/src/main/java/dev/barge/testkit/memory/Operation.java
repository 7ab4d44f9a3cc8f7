package dev.barge.testkit.memory;

/** A kind of request. */
public enum Operation {
  STAT,
  /** One page. */
  LIST,
  /** A file's checksum or attributes. */
  DETAILS,
  READ,
  WRITE,
  APPEND,
  BEGIN_UPLOAD,
  RESUME_UPLOAD,
  WRITE_PART,
  PUBLISH,
  ABORT_UPLOAD,
  CREATE_DIRECTORY,
  REMOVE_DIRECTORY,
  DELETE,
  /** Its path is that of the first file. */
  BULK_DELETE,
  /** Its path is the old one. */
  RENAME,
  SET_ATTRIBUTES
}
