package dev.barge.testkit.objectstore;

/** A way in which the server departs from AWS, mostly as some compatible store does. */
public enum Quirk {
  /** Every page of objects comes after an empty one that is marked truncated. */
  EMPTY_PAGES,
  /** Objects are listed in an order that is the same each time, but not sorted. */
  SHUFFLED_LISTINGS,
  /** Listings are sorted, except that the first entry comes at the end of the last page. */
  LATE_DISORDER,
  /**
   * Keys are folded at the next slash with no delimiter too, as with COS's metadata acceleration.
   */
  LISTS_ONE_LEVEL,
  /** Reading a missing key gets 403, as from Ceph if the right to list is limited to a prefix. */
  DENIES_MISSING_KEYS,
  /** Something on the way changes {@code Accept-Encoding}, as Cloudflare and Google do. */
  REWRITES_ACCEPT_ENCODING,
  /**
   * As in R2, an object that is stored in gzip is unpacked for a client that does not accept it.
   */
  UNPACKS_GZIP,
  /** As in R2, keys that are equal in Unicode's NFC name one object. */
  FOLDS_UNICODE,
  /** As in R2, a request with both a CRC and Content-MD5 gets 400 InvalidRequest. */
  TAKES_ONE_CHECKSUM,
  /** A new upload's reply names no checksum, and a completion that has one gets 400. */
  NO_CHECKSUMS_OF_UPLOADS,
  /** An upload's checksum is made from its parts' checksums, whatever type was asked for. */
  ONLY_COMPOSITE_CHECKSUMS,
  /** As for Amazon's opt-in regions, only HeadBucket tells a bucket's region. */
  OPT_IN_REGIONS,
  /** {@code x-amz-checksum-*} is neither checked, stored nor returned. */
  IGNORES_CHECKSUMS,
  /** A request that carries a checksum or names an algorithm gets 400 InvalidArgument. */
  REJECTS_CHECKSUMS_WITH_400,
  /** A request that carries a checksum or names an algorithm gets 501 NotImplemented. */
  REJECTS_CHECKSUMS_WITH_501,
  IGNORES_CONTENT_MD5,
  /** A body in {@code aws-chunked} framing, and so any trailer, gets 501 NotImplemented. */
  REJECTS_AWS_CHUNKED,
  /** No other checksum will do on DeleteObjects. */
  BATCH_DELETE_NEEDS_CONTENT_MD5,
  /** New ETags look like an MD5, but are not. */
  OPAQUE_ETAGS,
  /** Writes and deletes take no notice of a condition. Replies do not claim to be Amazon's. */
  IGNORES_CONDITIONS,
  /** A write or delete with a condition gets 501 NotImplemented. */
  REJECTS_CONDITIONS,
  /** Replies do not claim to be Amazon's, and have metadata as the bytes that it came in. */
  UNNAMED,
  /** The bucket keeps versions, so OSS and COS ignore the header that forbids overwriting. */
  VERSIONING,
  /** A ranged read gets 200 and the whole object. */
  IGNORES_RANGE,
  /**
   * Uploads are checked as usual, but only their length and checksums are kept; reading one gets
   * 501. No MD5 is taken unless the request has Content-MD5.
   */
  DISCARDS_UPLOADS
}
