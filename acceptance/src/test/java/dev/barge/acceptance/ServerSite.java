package dev.barge.acceptance;

import dev.barge.testkit.S3Server;
import java.util.List;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A bucket in a real S3 server. */
final class ServerSite extends BucketSite {
  final S3Server server;

  ServerSite(S3Server server, String bucket) {
    super(bucket, server.endpoint(), server.accessKey(), server.secretKey());
    this.server = server;
    server.client().createBucket(request -> request.bucket(bucket));
  }

  @Override
  void put(String name, byte[] bytes) {
    server
        .client()
        .putObject(request -> request.bucket(bucket).key(name), RequestBody.fromBytes(bytes));
  }

  @Override
  byte[] bytes(String name) {
    return server
        .client()
        .getObjectAsBytes(request -> request.bucket(bucket).key(name))
        .asByteArrayUnsafe();
  }

  @Override
  List<String> names() {
    return server
        .client()
        .listObjectsV2Paginator(request -> request.bucket(bucket).encodingType(EncodingType.URL))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }
}
