package dev.barge.store.s3.osscos;

import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.Digests;
import dev.barge.store.s3.config.Endpoint;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** COS's own signature, which needs no region. */
final class CosSigner {
  /** A signature starts early, in case this machine's clock is ahead. */
  private static final long EARLY_SECONDS = 60;

  private static final long VALID_SECONDS = 3600;

  private CosSigner() {}

  static Map<String, String> sign(Request request, Endpoint endpoint, AccessKeys keys) {
    Map<String, String> covered = new HashMap<>(request.headers);
    // Proxies change it.
    covered.remove("accept-encoding");
    covered.replaceAll((name, value) -> value.trim());
    covered.put("host", endpoint.origin().authority());
    if (request.body != null) {
      covered.put("content-length", Long.toString(request.body.length()));
    }
    Map<String, String> fields = encode(covered);
    Map<String, String> query = encode(request.query);
    String canonical =
        String.join(
            "\n",
            request.method.toLowerCase(Locale.ROOT),
            endpoint.path(request.key),
            pairs(query),
            pairs(fields),
            "");
    long now = Instant.now().getEpochSecond();
    String period = (now - EARLY_SECONDS) + ";" + (now + VALID_SECONDS);
    String signature =
        hmac(
            hmac(keys.secret(), period),
            String.join("\n", "sha1", period, Digests.hex(Algorithm.SHA1, canonical), ""));

    Map<String, String> headers = new HashMap<>(request.headers);
    headers.put(
        "authorization",
        String.join(
            "&",
            "q-sign-algorithm=sha1",
            "q-ak=" + keys.id(),
            "q-sign-time=" + period,
            "q-key-time=" + period,
            "q-header-list=" + String.join(";", fields.keySet()),
            "q-url-param-list=" + String.join(";", query.keySet()),
            "q-signature=" + signature));
    if (keys.token() != null) {
      headers.put("x-cos-security-token", keys.token());
    }
    return headers;
  }

  private static Map<String, String> encode(Map<String, String> fields) {
    Map<String, String> sorted = new TreeMap<>();
    fields.forEach(
        (name, value) ->
            sorted.put(
                PercentEncoding.encode(name).toLowerCase(Locale.ROOT),
                PercentEncoding.encode(value)));
    return sorted;
  }

  private static String pairs(Map<String, String> fields) {
    StringJoiner text = new StringJoiner("&");
    fields.forEach((name, value) -> text.add(name + "=" + value));
    return text.toString();
  }

  private static String hmac(String key, String text) {
    return HexFormat.of()
        .formatHex(Digests.hmac("HmacSHA1", key.getBytes(StandardCharsets.UTF_8), text));
  }
}
