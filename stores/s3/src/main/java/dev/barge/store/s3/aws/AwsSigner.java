package dev.barge.store.s3.aws;

import dev.barge.http.objects.Request;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.config.Endpoint;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;

/** Amazon's signature. Bodies are covered by checksums, not by signing. */
final class AwsSigner {
  private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

  private AwsSigner() {}

  static Map<String, String> sign(
      Request request, Endpoint endpoint, String path, AccessKeys keys) {
    Map<String, String> headers = new HashMap<>(request.headers);
    signed(request, endpoint, path, forSdk(keys))
        .forEachHeader((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    headers.remove("host");
    return headers;
  }

  static AwsCredentials forSdk(AccessKeys keys) {
    return keys.token() == null
        ? AwsBasicCredentials.create(keys.id(), keys.secret())
        : AwsSessionCredentials.create(keys.id(), keys.secret(), keys.token());
  }

  private static SdkHttpRequest signed(
      Request request, Endpoint endpoint, String path, AwsCredentials keys) {
    SdkHttpRequest.Builder unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.valueOf(request.method))
            .protocol(endpoint.origin().scheme())
            .host(endpoint.origin().host())
            .port(endpoint.port())
            .encodedPath(path);
    request.query.forEach(unsigned::putRawQueryParameter);
    request.headers.forEach(unsigned::putHeader);
    // Proxies rewrite it.
    unsigned.removeHeader("accept-encoding");
    return SIGNER
        .sign(
            SignRequest.builder(keys)
                .request(unsigned.build())
                .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                .putProperty(AwsV4HttpSigner.REGION_NAME, endpoint.region())
                .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                .build())
        .request();
  }
}
