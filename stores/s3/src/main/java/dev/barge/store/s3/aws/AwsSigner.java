package dev.barge.store.s3.aws;

import static dev.barge.store.s3.auth.SignatureV4.UNSIGNED;

import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.Request;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.SignatureV4;
import dev.barge.store.s3.config.Endpoint;
import java.time.Instant;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Amazon's signature. The SDK's own signer takes a tenth of a small file's CPU. */
final class AwsSigner {
  private static final String BODY_HASH = "x-amz-content-sha256";

  private final SignatureV4 signature =
      new SignatureV4("AWS4-HMAC-SHA256", "AWS4", "/s3/aws4_request");

  Map<String, String> sign(
      Request request, Endpoint endpoint, String path, AccessKeys keys, Instant now) {
    String time = SignatureV4.time(now);
    Map<String, String> headers = new TreeMap<>(request.headers);
    headers.put("host", endpoint.origin().authority());
    headers.put("x-amz-date", time);
    headers.putIfAbsent(BODY_HASH, UNSIGNED);
    if (keys.token() != null) {
      headers.put("x-amz-security-token", keys.token().trim());
    }
    StringBuilder lines = new StringBuilder();
    StringJoiner names = new StringJoiner(";");
    headers.forEach(
        (name, value) -> {
          // Proxies rewrite it.
          if (!name.equals("accept-encoding")) {
            names.add(name);
            lines.append(name).append(':').append(singleSpaced(value.trim())).append('\n');
          }
        });
    String query = PercentEncoding.query(request.query).replace("?", "");
    String canonical =
        String.join(
            "\n", request.method, path, query, lines, names.toString(), headers.get(BODY_HASH));
    SignatureV4.Signed signed = signature.sign(canonical, time, endpoint.region(), keys);
    headers.put(
        "authorization",
        signed.credential() + ", SignedHeaders=" + names + ", " + signed.signature());
    headers.remove("host");
    return headers;
  }

  private static String singleSpaced(String value) {
    return value.contains("  ") || value.contains("\t") ? value.replaceAll("\\s+", " ") : value;
  }
}
