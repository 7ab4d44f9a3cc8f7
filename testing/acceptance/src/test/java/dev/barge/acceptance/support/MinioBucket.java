package dev.barge.acceptance.support;

import dev.barge.testkit.MinioServer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A new bucket in MinIO, reached with the AWS SDK. */
public record MinioBucket(MinioServer server, String name) {
  public static MinioBucket create(MinioServer server) {
    String name = "b" + UUID.randomUUID();
    server.client().createBucket(request -> request.bucket(name));
    return new MinioBucket(server, name);
  }

  public Map<String, String> variables() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        server.endpoint().toString(),
        "AWS_ACCESS_KEY_ID",
        server.accessKey(),
        "AWS_SECRET_ACCESS_KEY",
        server.secretKey());
  }

  public String uri(String key) {
    return "s3://" + name + "/" + key;
  }

  public byte[] read(String key) {
    return server
        .client()
        .getObjectAsBytes(request -> request.bucket(name).key(key))
        .asByteArrayUnsafe();
  }

  public List<String> keys() {
    return server.client().listObjectsV2(request -> request.bucket(name)).contents().stream()
        .map(S3Object::key)
        .toList();
  }
}
