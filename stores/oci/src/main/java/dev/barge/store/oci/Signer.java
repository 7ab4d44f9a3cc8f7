package dev.barge.store.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Signs requests with one key. */
final class Signer {
  /** A tenth of the five minutes for which the server takes a signature. */
  static final long REUSE_MILLIS = 30_000;

  private static final int MAX_REMEMBERED = 1024;
  private static final String BODY_HASH = "x-content-sha256";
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

  /** Gives a request a document. The signature covers that, but never an object's bytes. */
  static Request withJson(Request request, Map<String, ?> document) {
    byte[] bytes = Json.write(document);
    return request.body(JSON, bytes).header(BODY_HASH, Algorithm.SHA256.of(bytes).base64());
  }

  /** Returns the request's headers, with the signature among them. */
  Map<String, String> sign(Request request, Origin server, String target) {
    String covered =
        "(request-target): "
            + request.method.toLowerCase(Locale.ROOT)
            + " "
            + target
            + "\nhost: "
            + server.authority();
    String names = "date (request-target) host";
    if (request.body != null && request.headers.containsKey(BODY_HASH)) {
      covered += "\ncontent-length: " + request.body.length() + "\ncontent-type: " + JSON;
      covered += "\nx-content-sha256: " + request.headers.get(BODY_HASH);
      names += " content-length content-type x-content-sha256";
    }
    Signed signed =
        request.headers.containsKey("range") ? shared(names, covered) : sign(names, covered);
    return request
        .header("date", signed.date())
        .header("authorization", signed.authorization())
        .headers;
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
