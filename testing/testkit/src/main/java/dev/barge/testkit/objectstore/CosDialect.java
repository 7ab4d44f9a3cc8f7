package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Tencent COS, for a new bucket, in the mode that demands a signature over the main headers. */
public final class CosDialect extends OssCosDialect {
  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "q-sign-algorithm=sha1&q-ak=(?<key>[^&]+)&q-sign-time=(?<period>(?<start>\\d{1,12});(?<end>\\d{1,12}))&q-key-time=\\k<period>&q-header-list=(?<headers>[^&]*)&q-url-param-list=(?<query>[^&]*)&q-signature=(?<signature>\\w+)");
  private static final Pattern MUST_BE_SIGNED =
      Pattern.compile(
          "host|range|if-match|content-md5|content-type|x-cos-(?!security-token|sdk-).*");
  private static final Pattern TOKEN =
      Pattern.compile("<NextContinuationToken>([^<]+)</NextContinuationToken>");

  /** Ends the marker of an empty page, which has no key to go on from. */
  private static final String AFTER_EMPTY_PAGE = "\u0001";

  private volatile boolean namesNextMarker = true;

  public CosDialect() {
    super("x-cos-");
  }

  /** Leaves it to the client to go on from a page's last name. */
  public void omitNextMarker() {
    namesNextMarker = false;
  }

  @Override
  String keyId(String authorization) {
    Matcher fields = AUTHORIZATION.matcher(authorization);
    return fields.matches() ? fields.group("key") : "";
  }

  @Override
  void checkSignature(S3Request request, String method, String path, String secret) {
    Matcher fields = AUTHORIZATION.matcher(request.header("authorization"));
    long now = Instant.now().getEpochSecond();
    if (!fields.matches()
        || now < Long.parseLong(fields.group("start"))
        || now > Long.parseLong(fields.group("end"))) {
      throw Refusal.accessDenied("Request has expired");
    }
    Map<String, String> headers = new TreeMap<>();
    List<String> signed = List.of(fields.group("headers").split(";", -1));
    for (String name : request.headers().keySet()) {
      if (signed.contains(encodeName(name))) {
        headers.put(encodeName(name), headerText(request, name));
      } else if (MUST_BE_SIGNED.matcher(name).matches()) {
        throw Refusal.accessDenied("Strict signature missing header that must be signed: " + name);
      }
    }
    Map<String, String> query = new TreeMap<>();
    request.query().forEach((name, value) -> query.put(encodeName(name), value));
    String canonical =
        method.toLowerCase(Locale.ROOT)
            + "\n"
            + path
            + "\n"
            + pairs(query)
            + "\n"
            + pairs(headers)
            + "\n";
    String hash = Hashes.hex(Hashes.digest("SHA-1").digest(canonical.getBytes(UTF_8)));
    String period = fields.group("period");
    if (!String.join(";", query.keySet()).equals(fields.group("query"))
        || !String.join(";", headers.keySet()).equals(fields.group("headers"))
        || !hmac(hmac(secret, period), "sha1\n" + period + "\n" + hash + "\n")
            .equals(fields.group("signature"))) {
      throw Refusal.badSignature();
    }
    if (!request.bucket().matches(".+-\\d+")) {
      throw new Refusal(400, "InvalidBucketName", "A bucket's name ends in an APPID");
    }
  }

  private static String encodeName(String name) {
    return UriCoding.forSigning(name).toLowerCase(Locale.ROOT);
  }

  private static String pairs(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + UriCoding.forSigning(field.getValue()))
        .collect(Collectors.joining("&"));
  }

  private static String hmac(String key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA1");
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA1"));
      return Hashes.hex(mac.doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  Reply list(Call call) {
    S3Request request = call.request();
    if (Stream.of("list-type", "continuation-token", "start-after")
        .anyMatch(request.query()::containsKey)) {
      throw Refusal.notImplemented("Only version 1 of the listing is documented");
    }
    String marker = request.parameter("marker");
    boolean afterEmptyPage = marker.endsWith(AFTER_EMPTY_PAGE);
    String last = afterEmptyPage ? marker.substring(0, marker.length() - 1) : marker;
    Map<String, String> query = new HashMap<>(request.query());
    query.put("continuation-token", new ListingCursor(last, "", afterEmptyPage).token());
    String page =
        amazonPage(call, query).replaceAll("<(ContinuationToken|KeyCount)>[^<]*</\\1>", "");
    return Reply.xml(
        200,
        TOKEN
            .matcher(page)
            .replaceAll(
                token ->
                    Matcher.quoteReplacement(
                        nextMarker(request, ListingCursor.parse(token.group(1))))));
  }

  private String nextMarker(S3Request request, ListingCursor next) {
    String marker =
        NameEncoding.of(request)
            .encode(next.last() + (next.afterEmptyPage() ? AFTER_EMPTY_PAGE : ""));
    return namesNextMarker
        ? new Xml("x").add("NextMarker", marker).toString().replaceAll("</?x>", "")
        : "";
  }

  @Override
  Reply describeBucket(Call call) {
    Reply reply = super.describeBucket(call);
    return call.has(Quirk.LISTS_ONE_LEVEL) ? reply.with("x-cos-bucket-arch", "OFS") : reply;
  }

  @Override
  void checkKey(String key) {
    if (key.getBytes(UTF_8).length > 850) {
      throw new Refusal(400, "KeyTooLong", "The key is too long");
    }
    if (key.startsWith("/")
        || key.startsWith("\\")
        || key.chars().anyMatch(c -> c >= 0x18 && c <= 0x1b)) {
      throw new Refusal(400, "InvalidURI", "The key is not valid");
    }
  }

  @Override
  void checkMetadata(Map<String, String> metadata) {
    int total = 0;
    for (var field : metadata.entrySet()) {
      int bytes = field.getKey().length() + field.getValue().length();
      total += bytes;
      if (bytes > 2048 || total > 4096 || field.getKey().contains("_")) {
        throw Refusal.invalidArgument("The metadata is too large, or has a bad name");
      }
    }
  }

  @Override
  String pathStyleCode() {
    return "PathStyleDomainForbidden";
  }

  @Override
  Refusal expired() {
    return new Refusal(403, "InvalidAccessKeyId", "The Access Key Id does not exist");
  }

  @Override
  String badMd5Code() {
    return "BadDigest";
  }

  @Override
  List<String> classes() {
    return List.of("STANDARD", "STANDARD_IA", "INTELLIGENT_TIERING", "ARCHIVE", "DEEP_ARCHIVE");
  }

  @Override
  Set<String> encryptions() {
    return Set.of("AES256", "cos/kms");
  }

  @Override
  long minPartBytes() {
    return 1 << 20;
  }

  @Override
  long maxCopyBytes() {
    return 5L << 30;
  }

  @Override
  String copySource(String header) {
    String[] hostAndKey = header.split("/", 2);
    if (domains.containsKey(hostAndKey[0])) {
      return domains.get(hostAndKey[0]) + "/" + hostAndKey[1];
    }
    return header.matches("[^./]+\\.[^/]+/.+") ? header.replaceFirst("\\.[^/]+", "") : "";
  }

  @Override
  String replaceTagsDirective() {
    return "Replaced";
  }

  @Override
  String replaceDirective() {
    return "Replaced";
  }

  @Override
  String etag(String lowerCaseHex) {
    return lowerCaseHex;
  }

  @Override
  boolean refusesBadRange(Call call) {
    return true;
  }

  @Override
  Reply copied(Call call, Xml result, @Nullable String crc64) {
    return Reply.ok(result.add("CRC64", crc64));
  }
}
