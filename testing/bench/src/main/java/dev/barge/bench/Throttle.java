package dev.barge.bench;

import dev.barge.testkit.NginxServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** nginx in front of MinIO, which refuses requests past a rate as S3 does. */
final class Throttle {
  private static final String SHARED =
      """
      limit_req_zone $server_port zone=store:1m rate=%dr/s;
      upstream minio { server %s; keepalive 256; }
      """;

  private static final String LOCATIONS =
      """
      access_log off;
      keepalive_requests 1000000;
      location / {
        limit_req zone=store burst=50 nodelay;
        limit_req_log_level info;
        error_page 503 @slow;
        client_max_body_size 0;
        client_body_buffer_size 64k;
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_set_header Connection "";
        proxy_pass https://minio;
      }
      location @slow {
        default_type application/xml;
        return 503 "<Error><Code>SlowDown</Code><Message>Too many requests.</Message></Error>";
      }
      """;

  private Throttle() {}

  static NginxServer start(Path dir, URI minio) throws IOException, InterruptedException {
    return new NginxServer(
        dir, SHARED.formatted(Link.REQUESTS_A_SECOND, minio.getAuthority()), LOCATIONS);
  }
}
