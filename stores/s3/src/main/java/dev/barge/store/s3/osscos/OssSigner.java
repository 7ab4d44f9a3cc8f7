package dev.barge.store.s3.osscos;

import static dev.barge.store.s3.auth.SignatureV4.UNSIGNED;

import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.Request;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.SignatureV4;
import dev.barge.store.s3.config.Endpoint;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;

/** OSS's signature, version 4. New accounts and buckets no longer take version 1. */
final class OssSigner {
  private final SignatureV4 signature =
      new SignatureV4("OSS4-HMAC-SHA256", "aliyun_v4", "/oss/aliyun_v4_request");

  Map<String, String> sign(Request request, Endpoint endpoint, AccessKeys keys) {
    String time = SignatureV4.time(Instant.now());
    Map<String, String> headers = new TreeMap<>(request.headers);
    headers.put("x-oss-date", time);
    headers.put("x-oss-content-sha256", UNSIGNED);
    if (keys.token() != null) {
      headers.put("x-oss-security-token", keys.token());
    }
    SignatureV4.Signed signed =
        signature.sign(
            canonical(request, endpoint.bucket(), headers), time, endpoint.region(), keys);
    headers.put("authorization", signed.credential() + "," + signed.signature());
    return headers;
  }

  private static String canonical(Request request, String bucket, Map<String, String> sorted) {
    StringJoiner query = new StringJoiner("&");
    request.query.forEach(
        (name, value) ->
            query.add(value.isEmpty() ? name : name + "=" + PercentEncoding.encode(value)));
    StringBuilder headers = new StringBuilder();
    sorted.forEach(
        (name, value) -> {
          if (name.startsWith("x-oss-")
              || name.equals("content-type")
              || name.equals("content-md5")) {
            headers.append(name).append(':').append(value.trim()).append('\n');
          }
        });
    String path =
        "/"
            + bucket
            + "/"
            + PercentEncoding.encodePath(Objects.requireNonNullElse(request.key, ""));
    return String.join("\n", request.method, path, query.toString(), headers, "", UNSIGNED);
  }
}
