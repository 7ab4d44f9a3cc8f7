package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.RequestHead;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A request's verified Signature Version 4, and then the chain of signatures on its chunks. It
 * shares no code with any client's signer, so that one mistake cannot be on both sides.
 */
final class Signature {
  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential=(?<key>[^/]+)/(?<scope>(?<day>\\d{8})/(?<region>[^/]+)/(?<service>[^/]+)/aws4_request), ?SignedHeaders=(?<headers>[^,]+), ?Signature=(?<signature>\\w+)");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Duration MAX_SKEW = Duration.ofMinutes(15);
  private static final Pattern BLANKS = Pattern.compile("[ \\t]+");
  private static final String EMPTY_HASH = Hashes.sha256Hex(new byte[0]);

  final String region;
  private final byte[] signingKey;
  private final String timeAndScope;
  private String previous = "";

  private Signature(String secret, String time, String scope, String region) {
    byte[] key = ("AWS4" + secret).getBytes(UTF_8);
    for (String part : scope.split("/", -1)) {
      key = Hashes.hmacSha256(key, part);
    }
    this.signingKey = key;
    this.timeAndScope = time + "\n" + scope;
    this.region = region;
  }

  static Signature verify(
      RequestHead head, S3Request request, Accounts accounts, String service, String payloadHash) {
    Matcher fields = AUTHORIZATION.matcher(head.header("authorization"));
    String time = head.header("x-amz-date");
    if (!fields.matches() || !fields.group("service").equals(service)) {
      throw new Refusal(
          400, "AuthorizationHeaderMalformed", "The authorization header is malformed");
    }
    checkTime(time, fields.group("day"));
    String secret = accounts.secretOf(fields.group("key"), head.header("x-amz-security-token"));
    List<String> signed = List.of(fields.group("headers").split(";", -1));
    for (String name : head.headers().keySet()) {
      if ((name.startsWith("x-amz-") || name.equals("host")) && !signed.contains(name)) {
        throw Refusal.accessDenied(
            "There were headers present in the request which were not signed: " + name);
      }
    }
    var signature = new Signature(secret, time, fields.group("scope"), fields.group("region"));
    // Headers were read as Latin-1, so this gives back the bytes that were sent.
    byte[] canonical = canonicalRequest(head, request, signed, payloadHash).getBytes(ISO_8859_1);
    signature.check("AWS4-HMAC-SHA256", Hashes.sha256Hex(canonical), fields.group("signature"));
    return signature;
  }

  void verifyChunk(String chunkHash, String claimed) {
    check("AWS4-HMAC-SHA256-PAYLOAD", previous + "\n" + EMPTY_HASH + "\n" + chunkHash, claimed);
  }

  void verifyTrailer(String trailer, String claimed) {
    check(
        "AWS4-HMAC-SHA256-TRAILER",
        previous + "\n" + Hashes.sha256Hex(trailer.getBytes(ISO_8859_1)),
        claimed);
  }

  private void check(String kind, String subject, String claimed) {
    previous =
        Hashes.hex(Hashes.hmacSha256(signingKey, kind + "\n" + timeAndScope + "\n" + subject));
    if (!previous.equals(claimed)) {
      throw Refusal.badSignature();
    }
  }

  private static void checkTime(String time, String day) {
    Instant signedAt;
    try {
      signedAt = TIME.parse(time, Instant::from);
    } catch (DateTimeParseException e) {
      throw Refusal.accessDenied("AWS authentication requires a valid x-amz-date header");
    }
    if (!time.startsWith(day)) {
      throw new Refusal(
          400,
          "AuthorizationHeaderMalformed",
          "The credential's date is not the same as x-amz-date");
    }
    if (Duration.between(signedAt, Instant.now()).abs().compareTo(MAX_SKEW) > 0) {
      throw new Refusal(
          403,
          "RequestTimeTooSkewed",
          "The difference between the request time and the current time is too large");
    }
  }

  private static String canonicalRequest(
      RequestHead head, S3Request request, List<String> signed, String payloadHash) {
    // S3 encodes the path afresh, but never normalises it.
    String path = UriCoding.decode(head.target().split("\\?", 2)[0]);
    String query =
        request.query().entrySet().stream()
            .map(
                field ->
                    UriCoding.forSigning(field.getKey())
                        + "="
                        + UriCoding.forSigning(field.getValue()))
            .collect(Collectors.joining("&"));
    String headers =
        signed.stream()
            .sorted()
            .map(name -> name + ":" + BLANKS.matcher(head.header(name)).replaceAll(" ") + "\n")
            .collect(Collectors.joining());
    return String.join(
        "\n",
        head.method(),
        UriCoding.forSigning(path).replace("%2F", "/"),
        query,
        headers,
        String.join(";", signed),
        payloadHash);
  }
}
