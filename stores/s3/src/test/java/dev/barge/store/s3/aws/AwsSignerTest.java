package dev.barge.store.s3.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.Request;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.config.Endpoint;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;

class AwsSignerTest {
  private static final List<String> PIECES =
      List.of("a", "Z", " ", "  ", "\t", "/", "//", "..", "+", "%", "&", "=", "~", "*", "é", "😀");

  private final Random random = new Random(4);

  @Test
  void signsAsAmazonsSdkDoesThoughKeysDaysAndRegionsChange() throws StoreException {
    AwsSigner signer = new AwsSigner();
    for (int round = 0; round < 1000; round++) {
      Endpoint endpoint =
          Endpoint.at(oneOf("https://s3.example", "http://127.0.0.1:9000"), true, "bucket", "")
              .inRegion(oneOf("us-east-1", "eu-west-2"));
      AccessKeys keys =
          new AccessKeys(oneOf("id", " id"), oneOf("one", "two "), oneOf(null, "token", "token "));
      Instant now = Instant.ofEpochSecond(1_800_000_000L + random.nextInt(200_000));
      Request request =
          Request.object(oneOf("GET", "PUT"), text())
              .query("prefix", oneOf(null, "", text()))
              .query("partNumber", oneOf(null, "1"))
              .query("uploadId", oneOf(null, text()))
              .header("accept-encoding", oneOf(null, "identity"))
              .header("x-amz-meta-note", oneOf(null, "", text()));
      String path = PercentEncoding.encodePath(endpoint.path(request.key));

      assertThat(signer.sign(request, endpoint, path, keys, now))
          .as("round %d", round)
          .isEqualTo(bySdk(request, endpoint, path, keys, now));
    }
  }

  private static Map<String, String> bySdk(
      Request request, Endpoint endpoint, String path, AccessKeys keys, Instant now) {
    SdkHttpRequest.Builder unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.valueOf(request.method))
            .protocol(endpoint.origin().scheme())
            .host(endpoint.origin().host())
            .port(endpoint.port())
            .encodedPath(path);
    request.query.forEach(unsigned::putRawQueryParameter);
    request.headers.forEach(unsigned::putHeader);
    unsigned.removeHeader("accept-encoding");
    Map<String, String> headers = new TreeMap<>(request.headers);
    AwsV4HttpSigner.create()
        .sign(
            SignRequest.builder(AwsProviders.forSdk(keys))
                .request(unsigned.build())
                .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                .putProperty(AwsV4HttpSigner.REGION_NAME, endpoint.region())
                .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                .putProperty(AwsV4HttpSigner.SIGNING_CLOCK, Clock.fixed(now, ZoneOffset.UTC))
                .build())
        .request()
        .forEachHeader((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    headers.remove("host");
    return headers;
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String text() {
    return String.join("", random.ints(6, 0, PIECES.size()).mapToObj(PIECES::get).toList());
  }
}
