package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Alibaba OSS in one region, for a new bucket: it takes only version 4 of the signature. */
public final class OssDialect extends OssCosDialect {
  public static final String REGION = "cn-hangzhou";

  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "OSS4-HMAC-SHA256 Credential=(?<key>[^/]+)/(?<scope>(?<day>\\d{8})/(?<region>[^/]+)/oss/aliyun_v4_request)(, ?AdditionalHeaders=(?<more>[^,]+))?, ?Signature=(?<signature>\\w+)");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX", Locale.ROOT);
  private static final Pattern PART_NUMBER = Pattern.compile("<PartNumber>(\\d+)</PartNumber>");
  private static final Pattern TOKEN = Pattern.compile("(?<=<NextContinuationToken>)[^<]+");

  private final Set<String> links = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String elsewhere;
  private volatile boolean publicEndpointForbidden;

  public OssDialect() {
    super("x-oss-");
  }

  /** Has the object with this key, in any bucket, listed as a symbolic link. */
  public void listAsLink(String key) {
    links.add(key);
  }

  /** Serves only custom domains, as for a new user in mainland China who is outside its network. */
  public void forbidPublicEndpoint() {
    publicEndpointForbidden = true;
  }

  /** From now on, says that every bucket is at another endpoint. */
  public void referTo(String endpoint) {
    elsewhere = endpoint;
  }

  @Override
  String keyId(String authorization) {
    Matcher fields = AUTHORIZATION.matcher(authorization);
    return fields.matches() ? fields.group("key") : "";
  }

  @Override
  void checkSignature(S3Request request, String method, String path, String secret) {
    Matcher fields = AUTHORIZATION.matcher(request.header("authorization"));
    String time = request.header("x-oss-date");
    if (!fields.matches()
        || !time.matches(fields.group("day") + "T\\d{6}Z")
        || !request.header("x-oss-content-sha256").equals("UNSIGNED-PAYLOAD")) {
      throw Refusal.invalidArgument("The date, payload hash or authorization is malformed");
    }
    if (!fields.group("region").equals(REGION)) {
      throw Refusal.invalidArgument("Invalid signing region in Authorization header.");
    }
    if (Duration.between(TIME.parse(time, Instant::from), Instant.now()).abs().toMinutes() >= 15) {
      throw new Refusal(403, "RequestTimeTooSkewed", "The request's time is too far from ours");
    }
    byte[] key = ("aliyun_v4" + secret).getBytes(UTF_8);
    for (String part : fields.group("scope").split("/", -1)) {
      key = Hashes.hmacSha256(key, part);
    }
    String hash =
        Hashes.sha256Hex(
            canonical(request, method, Objects.toString(fields.group("more"), "")).getBytes(UTF_8));
    String text = "OSS4-HMAC-SHA256\n" + time + "\n" + fields.group("scope") + "\n" + hash;
    if (!Hashes.hex(Hashes.hmacSha256(key, text)).equals(fields.group("signature"))) {
      throw Refusal.badSignature();
    }
    if (publicEndpointForbidden && !domains.containsKey(request.header("host"))) {
      throw new Refusal(400, "PublicEndpointForbidden", "Not allowed using the public endpoint");
    }
    if (elsewhere != null) {
      throw new Refusal(403, "WrongEndpoint", "");
    }
  }

  private static String canonical(S3Request request, String method, String more) {
    String query =
        request.query().entrySet().stream()
            .map(
                field ->
                    UriCoding.forSigning(field.getKey())
                        + (field.getValue().isEmpty()
                            ? ""
                            : "=" + UriCoding.forSigning(field.getValue())))
            .collect(Collectors.joining("&"));
    String headers =
        request.headers().keySet().stream()
            .filter(
                name ->
                    name.matches("x-oss-.*|content-type|content-md5")
                        || List.of(more.split(";", -1)).contains(name))
            .sorted()
            .map(name -> name + ":" + headerText(request, name) + "\n")
            .collect(Collectors.joining());
    String resource =
        UriCoding.forSigning("/" + request.bucket() + "/" + request.key()).replace("%2F", "/");
    return String.join("\n", method, resource, query, headers, more, "UNSIGNED-PAYLOAD");
  }

  @Override
  Reply error(Refusal refusal) {
    if (!refusal.code.equals("WrongEndpoint")) {
      return super.error(refusal);
    }
    Xml body =
        Refusal.accessDenied("The bucket must be addressed using the specified endpoint").toXml();
    return Reply.xml(403, body.add("Endpoint", elsewhere).toString());
  }

  @Override
  Reply list(Call call) {
    S3Request request = call.request();
    if (!request.parameter("list-type").equals("2")) {
      throw Refusal.notImplemented("The fake lists only by version 2");
    }
    int most = request.number("max-keys", 100);
    if (most < 1 || most > 1000 || request.parameter("prefix").startsWith("/")) {
      throw Refusal.invalidArgument("max-keys or prefix is out of range");
    }
    Map<String, String> query = new HashMap<>(request.query());
    query.put("max-keys", Integer.toString(most));
    String page = amazonPage(call, query);
    for (String link : links) {
      String element = "<Key>" + UriCoding.forListing(link) + "</Key>";
      page = page.replace(element, element + "<Type>Symlink</Type>");
    }
    return Reply.xml(
        200,
        query.containsKey("encoding-type")
            ? TOKEN.matcher(page).replaceAll(token -> UriCoding.forSigning(token.group()))
            : page);
  }

  @Override
  void checkKey(String key) {
    if (key.getBytes(UTF_8).length > 1023 || key.startsWith("/") || key.startsWith("\\")) {
      throw new Refusal(400, "InvalidObjectName", "The object's name is not valid");
    }
  }

  @Override
  void checkMetadata(Map<String, String> metadata) {
    int bytes =
        metadata.entrySet().stream()
            .mapToInt(field -> field.getKey().length() + field.getValue().length())
            .sum();
    if (bytes > 8192 || !metadata.keySet().stream().allMatch(name -> name.matches("[a-z0-9-]+"))) {
      throw Refusal.invalidArgument("The metadata is too large, or has a bad name");
    }
  }

  @Override
  String pathStyleCode() {
    return "SecondLevelDomainForbidden";
  }

  @Override
  Refusal expired() {
    return new Refusal(403, "SecurityTokenExpired", "The security token has expired");
  }

  @Override
  String badMd5Code() {
    return "InvalidDigest";
  }

  @Override
  List<String> classes() {
    return List.of("Standard", "IA", "Archive", "ColdArchive", "DeepColdArchive");
  }

  @Override
  Set<String> encryptions() {
    return Set.of("AES256", "KMS", "SM4");
  }

  @Override
  long minPartBytes() {
    return 100 << 10;
  }

  @Override
  long maxCopyBytes() {
    return 1L << 30;
  }

  @Override
  String copySource(String header) {
    return header.startsWith("/") ? header.substring(1) : "";
  }

  @Override
  String replaceTagsDirective() {
    return "Replace";
  }

  @Override
  String replaceDirective() {
    return "REPLACE";
  }

  @Override
  String etag(String lowerCaseHex) {
    return lowerCaseHex.toUpperCase(Locale.ROOT);
  }

  @Override
  boolean refusesBadRange(Call call) {
    return call.header("x-oss-range-behavior").equals("standard");
  }

  @Override
  Reply copied(Call call, Xml result, @Nullable String crc64) {
    return crc64 == null || call.request().operation() == Operation.UPLOAD_PART_COPY
        ? Reply.ok(result)
        : Reply.ok(result).with("x-oss-hash-crc64ecma", crc64);
  }

  @Override
  String keyInUploadReply(S3Request request) {
    return Objects.requireNonNull(NameEncoding.of(request).encode(request.key()));
  }

  @Override
  Reply parts(Call call) {
    Upload upload = call.bucket().upload(call.request());
    String page = text(super.parts(call));
    return Reply.xml(
        200,
        PART_NUMBER
            .matcher(page)
            .replaceAll(
                number -> {
                  StoredObject part =
                      Objects.requireNonNull(upload.parts().get(Integer.valueOf(number.group(1))));
                  String crc64 = objects.crc(call, part.content());
                  return crc64 == null ? "$0" : "$0<HashCrc64ecma>" + crc64 + "</HashCrc64ecma>";
                }));
  }
}
