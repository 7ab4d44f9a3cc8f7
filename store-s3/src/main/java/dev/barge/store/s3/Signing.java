package dev.barge.store.s3;

import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Turns a request into a signed HTTP message. Bodies are covered by checksums, not by signing. */
final class Signing {
  private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

  private Signing() {}

  static String encodeKey(String key) {
    return SdkHttpUtils.urlEncodeIgnoreSlashes(key);
  }

  static ClassicHttpRequest toMessage(
      Request request, Endpoint endpoint, @Nullable Proxy proxy, @Nullable AwsCredentials keys) {
    String object = request.key == null ? "" : "/" + encodeKey(request.key);
    String path =
        endpoint.pathStyle() ? "/" + endpoint.bucket() + object : object.isEmpty() ? "/" : object;
    boolean forwarded = proxy != null && !endpoint.secure();
    String target = (forwarded ? "http://" + endpoint.authority() : "") + path + query(request);
    ClassicHttpRequest message = new UncheckedTarget(request.method, target);
    if (keys == null) {
      message.addHeader("host", endpoint.authority());
      request.headers.forEach(message::addHeader);
    } else {
      sign(request, endpoint, path, keys)
          .forEachHeader((name, values) -> message.addHeader(name, values.get(0)));
    }
    message.addHeader("user-agent", "barge");
    if (proxy != null && forwarded) {
      Connection.authorize(message, proxy);
    }
    if (request.method.equals("PUT") || request.method.equals("POST")) {
      message.addHeader("content-length", Long.toString(request.bodyLength));
    }
    Request.Body body = request.body;
    if (body != null) {
      message.setEntity(new EntityTemplate(request.bodyLength, null, null, body::writeTo));
    }
    return message;
  }

  private static String query(Request request) {
    StringBuilder text = new StringBuilder();
    request.query.forEach(
        (name, value) ->
            text.append(text.isEmpty() ? '?' : '&')
                .append(name)
                .append('=')
                .append(SdkHttpUtils.urlEncode(value)));
    return text.toString();
  }

  private static SdkHttpRequest sign(
      Request request, Endpoint endpoint, String path, AwsCredentials keys) {
    SdkHttpRequest.Builder unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.valueOf(request.method))
            .protocol(endpoint.scheme())
            .host(endpoint.host())
            .port(endpoint.port())
            .encodedPath(path);
    request.query.forEach(unsigned::putRawQueryParameter);
    request.headers.forEach(unsigned::putHeader);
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

  /** Sends its target as given. HttpCore would reject the double slash of a key like "/etc/x". */
  private static final class UncheckedTarget extends BasicClassicHttpRequest {
    private static final long serialVersionUID = 1;

    private final String target;

    UncheckedTarget(String method, String target) {
      super(method, (org.apache.hc.core5.http.HttpHost) null, "/");
      this.target = target;
    }

    @Override
    public String getRequestUri() {
      return target;
    }
  }
}
