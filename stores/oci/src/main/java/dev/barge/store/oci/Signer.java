package dev.barge.store.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.HttpDates;
import dev.barge.http.Response;
import dev.barge.http.Route;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Signs requests with one key, and sends them. */
final class Signer {
  /** A tenth of the five minutes for which the server takes a signature. */
  static final long REUSE_MILLIS = 30_000;

  private static final int MAX_REMEMBERED = 1024;
  private static final String JSON = "application/json";

  final String keyId;
  final PrivateKey key;

  /** A signature does not cover the range, so all the ranges of an object can share one. */
  private final Map<String, Signed> ofRanges = new ConcurrentHashMap<>();

  private record Signed(long atMillis, String date, String authorization) {}

  Signer(String keyId, PrivateKey key) {
    this.keyId = keyId;
    this.key = key;
  }

  boolean isSameAs(Signer other) {
    return keyId.equals(other.keyId);
  }

  /** Returns a reply of any status, which the caller closes. */
  Response send(Request request, Route route) throws IOException {
    String target = request.target();
    String covered =
        "(request-target): "
            + request.method.toLowerCase(Locale.ROOT)
            + " "
            + target
            + "\nhost: "
            + route.origin().authority();
    String names = "date (request-target) host";
    if (request.body != null && request.bodySha256 != null) {
      request.headers(Map.of("content-type", JSON, "x-content-sha256", request.bodySha256));
      covered += "\ncontent-length: " + request.body.length() + "\ncontent-type: " + JSON;
      covered += "\nx-content-sha256: " + request.bodySha256;
      names += " content-length content-type x-content-sha256";
    }
    Signed signed =
        request.headers.containsKey("range") ? shared(names, covered) : sign(names, covered);
    request.headers.put("date", signed.date());
    request.headers.put("authorization", signed.authorization());
    return route.exchange(request.method, target, request.headers, request.body);
  }

  private Signed shared(String names, String covered) {
    if (ofRanges.size() > MAX_REMEMBERED) {
      ofRanges.clear();
    }
    return ofRanges.compute(
        covered,
        (unused, old) ->
            old != null && Math.abs(System.currentTimeMillis() - old.atMillis()) < REUSE_MILLIS
                ? old
                : sign(names, covered));
  }

  private Signed sign(String names, String covered) {
    long now = System.currentTimeMillis();
    String date = HttpDates.text(now);
    byte[] signature;
    try {
      signature = Rsa.sign(key, ("date: " + date + "\n" + covered).getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot sign with this RSA key", e);
    }
    return new Signed(
        now,
        date,
        "Signature version=\"1\",keyId=\""
            + keyId
            + "\",algorithm=\"rsa-sha256\",headers=\""
            + names
            + "\",signature=\""
            + Base64.getEncoder().encodeToString(signature)
            + "\"");
  }
}
