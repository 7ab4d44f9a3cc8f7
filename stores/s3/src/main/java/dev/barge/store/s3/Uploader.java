package dev.barge.store.s3;

import dev.barge.http.objects.Request;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;

/** Sends objects and parts, and proves in a service's own way that they arrived whole. */
abstract class Uploader {
  final Bucket bucket;
  final ConditionalWrites conditions;
  final ServerCopy serverCopy;

  Uploader(Bucket bucket, ConditionalWrites conditions) {
    this.bucket = bucket;
    this.conditions = conditions;
    this.serverCopy = new ServerCopy(bucket, conditions);
  }

  abstract Receipt put(Request request, Payload content) throws StoreException;

  /** Whether a new multipart upload should ask for CRC32C checks. */
  abstract boolean mayKnowCrc32c();

  /** Whether it can send bytes whose checksum is not yet known. */
  abstract boolean takesChecksumLast();

  abstract S3Upload upload(NewFile file, OpenUpload open);
}
