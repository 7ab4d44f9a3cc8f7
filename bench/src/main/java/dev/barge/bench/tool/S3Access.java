package dev.barge.bench.tool;

import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.MinioServer;
import java.net.URI;

/** How a tool reaches S3. */
public record S3Access(
    URI endpoint, String accessKey, String secretKey, LoopbackCertificate certificate) {
  String region() {
    return MinioServer.REGION;
  }
}
