package dev.barge.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.objectstore.AccessKey;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class InstanceMetadataMockTest {
  private static final String ROLES = "GET /latest/meta-data/iam/security-credentials/";

  @Test
  void credentialsNeedAToken() throws IOException {
    try (var mock = InstanceMetadataMock.start(() -> new AccessKey("id", "secret", "token"))) {
      int port = mock.endpoint().getPort();
      assertThat(RawHttp.exchange(port, RawHttp.request(ROLES))).startsWith("HTTP/1.1 401");
      assertThat(RawHttp.exchange(port, RawHttp.request("PUT /latest/api/token")))
          .startsWith("HTTP/1.1 400");
      String issued =
          RawHttp.exchange(
              port,
              RawHttp.request("PUT /latest/api/token", "x-aws-ec2-metadata-token-ttl-seconds: 60"));
      String token = "x-aws-ec2-metadata-token: " + issued.substring(issued.lastIndexOf('\n') + 1);
      assertThat(RawHttp.exchange(port, RawHttp.request(ROLES, token)))
          .endsWith(InstanceMetadataMock.ROLE);
      assertThat(RawHttp.exchange(port, RawHttp.request(ROLES + InstanceMetadataMock.ROLE, token)))
          .contains("\"AccessKeyId\": \"id\"", "\"Token\": \"token\"");
      assertThat(mock.credentialsServed()).isEqualTo(1);
    }
  }
}
