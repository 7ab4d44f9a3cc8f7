package dev.barge.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.objectstore.Clients;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;

class HttpProxyTest {
  private final FakeS3 fake = FakeS3.start();

  @BeforeEach
  void fill() {
    fake.createBucket("bucket");
    fake.put("bucket", "k", "data");
    fake.accounts().allowAnonymous(true);
  }

  @AfterEach
  void stop() {
    fake.close();
  }

  @Test
  void signedRequestsSurviveTheProxy() {
    try (var proxy = HttpProxy.start();
        S3Client s3 =
            Clients.standard(fake.endpoint())
                .httpClientBuilder(
                    UrlConnectionHttpClient.builder()
                        .proxyConfiguration(
                            c ->
                                c.endpoint(proxy.endpoint())
                                    .useSystemPropertyValues(false)
                                    .useEnvironmentVariablesValues(false)))
                .build()) {
      s3.putObject(r -> r.bucket("bucket").key("a//b c"), RequestBody.fromString("sent"));
      assertThat(s3.getObjectAsBytes(r -> r.bucket("bucket").key("a//b c")).asUtf8String())
          .isEqualTo("sent");
      assertThat(proxy.requestCount()).isEqualTo(2);
    }
  }

  @Test
  void connectNeedsThePassword() throws IOException {
    String connect = "CONNECT localhost:" + fake.port();
    try (var proxy = HttpProxy.start("user", "pass")) {
      assertThat(RawHttp.exchange(proxy.port(), RawHttp.request(connect)))
          .startsWith("HTTP/1.1 407");
      String tunnelled =
          RawHttp.request(connect, "Proxy-Authorization: Basic dXNlcjpwYXNz")
              + RawHttp.request("GET /bucket/k");
      assertThat(RawHttp.exchange(proxy.port(), tunnelled))
          .startsWith("HTTP/1.1 200")
          .endsWith("data");
      assertThat(proxy.refusedCount()).isEqualTo(1);
    }
  }

  @Test
  void aTargetThatWouldNeedResolvingIsRefused() throws IOException {
    try (var proxy = HttpProxy.start()) {
      // Shorthand for the fake's own address, so that even a broken guard reaches nothing else.
      assertThat(
              RawHttp.exchange(
                  proxy.port(), RawHttp.request("GET http://127.1:" + fake.port() + "/bucket/k")))
          .startsWith("HTTP/1.1 403");
      assertThat(fake.requests().count()).isZero();
    }
  }
}
