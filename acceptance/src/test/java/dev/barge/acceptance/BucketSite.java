package dev.barge.acceptance;

import java.io.IOException;
import java.net.URI;
import java.util.Map;

/** A whole bucket. Its settings name it, so that one command can reach several servers. */
abstract class BucketSite extends Site {
  final String bucket;
  private final Map<String, String> settings;

  BucketSite(String bucket, URI endpoint, String accessKey, String secretKey) {
    this.bucket = bucket;
    String prefix = "fs.s3a.bucket." + bucket + ".";
    this.settings =
        Map.of(
            prefix + "endpoint",
            endpoint.toString(),
            prefix + "endpoint.region",
            "us-east-1",
            prefix + "access.key",
            accessKey,
            prefix + "secret.key",
            secretKey);
  }

  @Override
  String uri(String name) {
    return "s3://" + bucket + "/" + name;
  }

  @Override
  Map<String, String> settings() {
    return settings;
  }

  @Override
  void makeDirectory(String name) throws IOException {
    put(name, new byte[0]);
  }
}
