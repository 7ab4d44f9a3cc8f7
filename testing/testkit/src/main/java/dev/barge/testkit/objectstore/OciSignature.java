package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks the HTTP signature of a request to any OCI service. */
final class OciSignature {
  private static final Duration MAX_SKEW = Duration.ofMinutes(5);
  private static final int MAX_DOCUMENT_BYTES = 8 << 20;
  private static final Pattern FIELD = Pattern.compile("(\\w+)=\"([^\"]*)\"");
  private static final String TARGET = "(request-target)";

  /** Oracle's Java SDK signs the host for /v1/x509 too, though those for Go and Python do not. */
  private static final List<String> ALWAYS_SIGNED = List.of("date", TARGET, "host");

  private static final List<String> SIGNED_WITH_DOCUMENT =
      List.of("content-length", "content-type", "x-content-sha256");

  private OciSignature() {}

  static String keyId(RequestHead head) {
    return fields(head).getOrDefault("keyId", "");
  }

  /** The body of a POST. That of a PUT is an object's bytes, which are not signed. */
  static byte[] documentOf(RequestHead head, HttpConnection connection) throws IOException {
    return head.method().equals("POST")
        ? connection.body().readNBytes(MAX_DOCUMENT_BYTES)
        : new byte[0];
  }

  static void verify(RequestHead head, byte[] document, PublicKey key, Instant now) {
    Map<String, String> fields = fields(head);
    List<String> signed = List.of(fields.getOrDefault("headers", "").split(" ", -1));
    require(head.header("authorization").startsWith("Signature "));
    require("1".equals(fields.get("version")) && "rsa-sha256".equals(fields.get("algorithm")));
    require(signed.containsAll(ALWAYS_SIGNED));
    require(signed.stream().allMatch(name -> name.equals(TARGET) || !head.header(name).isEmpty()));
    if (head.method().equals("POST")) {
      require(signed.containsAll(SIGNED_WITH_DOCUMENT));
      require(head.header("content-type").startsWith("application/json"));
      require(
          head.header("x-content-sha256")
              .equals(Hashes.base64(Hashes.digest("SHA-256").digest(document))));
    }
    String target = head.method().toLowerCase(Locale.ROOT) + " " + head.target();
    String message =
        signed.stream()
            .map(name -> name + ": " + (name.equals(TARGET) ? target : head.header(name)))
            .collect(Collectors.joining("\n"));
    try {
      Instant sent = Instant.from(Reply.HTTP_DATE.parse(head.header("date")));
      require(Duration.between(sent, now).abs().compareTo(MAX_SKEW) <= 0);
      java.security.Signature check = java.security.Signature.getInstance("SHA256withRSA");
      check.initVerify(key);
      check.update(message.getBytes(UTF_8));
      require(check.verify(Hashes.fromBase64(fields.getOrDefault("signature", ""))));
    } catch (GeneralSecurityException | DateTimeException e) {
      throw notAuthenticated();
    }
  }

  private static Map<String, String> fields(RequestHead head) {
    Map<String, String> fields = new HashMap<>();
    FIELD
        .matcher(head.header("authorization"))
        .results()
        .forEach(field -> fields.put(field.group(1), field.group(2)));
    return fields;
  }

  static void require(boolean condition) {
    if (!condition) {
      throw notAuthenticated();
    }
  }

  static Refusal notAuthenticated() {
    return new Refusal(401, "NotAuthenticated", "The request could not be authenticated");
  }
}
