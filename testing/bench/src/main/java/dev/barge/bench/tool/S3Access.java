package dev.barge.bench.tool;

import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.MinioServer;
import java.net.URI;
import java.util.Map;

/** How a tool reaches S3. */
public record S3Access(
    URI endpoint, String accessKey, String secretKey, LoopbackCertificate certificate) {
  /** For a server that checks no signature. */
  public static S3Access toAnyKeys(int port, LoopbackCertificate certificate) {
    return new S3Access(URI.create("https://127.0.0.1:" + port), "any", "any", certificate);
  }

  public Map<String, String> awsVariables() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        endpoint.toString(),
        "AWS_ACCESS_KEY_ID",
        accessKey,
        "AWS_SECRET_ACCESS_KEY",
        secretKey,
        "AWS_REGION",
        region(),
        "AWS_CA_BUNDLE",
        certificate.pemFile().toString());
  }

  String region() {
    return MinioServer.REGION;
  }
}
