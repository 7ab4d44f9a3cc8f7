package dev.barge.store.s3.osscos;

import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.config.Endpoint;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** OSS's signature, version 4. New accounts and buckets no longer take version 1. */
final class OssSigner {
  private static final String ALGORITHM = "OSS4-HMAC-SHA256";
  private static final String HMAC = "HmacSHA256";
  private static final String UNSIGNED = "UNSIGNED-PAYLOAD";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private volatile @Nullable DerivedKey latest;

  /** Good for one secret, day and region. */
  private static final class DerivedKey {
    final AccessKeys keys;
    final String scope;
    final byte[] bytes;

    DerivedKey(AccessKeys keys, String scope) {
      this.keys = keys;
      this.scope = scope;
      byte[] key = ("aliyun_v4" + keys.secret()).getBytes(StandardCharsets.UTF_8);
      for (String step : scope.split("/", -1)) {
        key = Digests.hmac(HMAC, key, step);
      }
      this.bytes = key;
    }
  }

  Map<String, String> sign(Request request, Endpoint endpoint, AccessKeys keys) {
    String time = TIME.format(Instant.now());
    Map<String, String> headers = new TreeMap<>(request.headers);
    headers.put("x-oss-date", time);
    headers.put("x-oss-content-sha256", UNSIGNED);
    if (keys.token() != null) {
      headers.put("x-oss-security-token", keys.token());
    }
    String scope = time.substring(0, 8) + "/" + endpoint.region() + "/oss/aliyun_v4_request";
    DerivedKey key = latest;
    if (key == null || !key.keys.sameAs(keys) || !key.scope.equals(scope)) {
      key = new DerivedKey(keys, scope);
      latest = key;
    }
    String hash = Digests.hex(Algorithm.SHA256, canonical(request, endpoint.bucket(), headers));
    byte[] signature =
        Digests.hmac(HMAC, key.bytes, String.join("\n", ALGORITHM, time, scope, hash));
    headers.put(
        "authorization",
        ALGORITHM
            + " Credential="
            + keys.id()
            + "/"
            + scope
            + ",Signature="
            + HexFormat.of().formatHex(signature));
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
