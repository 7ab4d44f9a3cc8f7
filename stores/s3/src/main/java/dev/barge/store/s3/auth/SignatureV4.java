package dev.barge.store.s3.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.MessageDigests;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** The steps of a signature of version 4 that Amazon and OSS share. */
public final class SignatureV4 {
  /** Bodies are covered by checksums, not by signing. */
  public static final String UNSIGNED = "UNSIGNED-PAYLOAD";

  private static final String HMAC = "HmacSHA256";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Making these costs more than using them. */
  @SuppressWarnings("ThreadLocalUsage") // Each bucket has its own keys.
  private final ThreadLocal<@Nullable DerivedKey> latestKey = new ThreadLocal<>();

  private static volatile Second latestSecond = new Second(Long.MIN_VALUE, "");

  private final String algorithm;
  private final String secretPrefix;
  private final String scopeSuffix;

  private record Second(long sinceEpoch, String text) {}

  private record DerivedKey(String secret, String scope, Mac mac, MessageDigest sha256) {}

  /** The two fields that every authorization has. */
  public record Signed(String credential, String signature) {}

  public SignatureV4(String algorithm, String secretPrefix, String scopeSuffix) {
    this.algorithm = algorithm;
    this.secretPrefix = secretPrefix;
    this.scopeSuffix = scopeSuffix;
  }

  public static String time(Instant now) {
    Second second = latestSecond;
    if (second.sinceEpoch != now.getEpochSecond()) {
      second = new Second(now.getEpochSecond(), TIME.format(now));
      latestSecond = second;
    }
    return second.text;
  }

  public Signed sign(String canonicalRequest, String time, String region, AccessKeys keys) {
    String scope = time.substring(0, 8) + "/" + region + scopeSuffix;
    DerivedKey key = derive(secretPrefix + keys.secret().trim(), scope);
    String hash = HexFormat.of().formatHex(key.sha256.digest(canonicalRequest.getBytes(UTF_8)));
    byte[] signature =
        key.mac.doFinal(String.join("\n", algorithm, time, scope, hash).getBytes(UTF_8));
    return new Signed(
        algorithm + " Credential=" + keys.id().trim() + "/" + scope,
        "Signature=" + HexFormat.of().formatHex(signature));
  }

  private DerivedKey derive(String secret, String scope) {
    DerivedKey key = latestKey.get();
    if (key == null || !key.secret.equals(secret) || !key.scope.equals(scope)) {
      byte[] bytes = secret.getBytes(UTF_8);
      for (String step : scope.split("/", -1)) {
        bytes = Digests.hmac(HMAC, bytes, step);
      }
      key =
          new DerivedKey(secret, scope, Digests.mac(HMAC, bytes), MessageDigests.named("SHA-256"));
      latestKey.set(key);
    }
    return key;
  }
}
