package dev.barge.store.s3.auth;

import dev.barge.store.Algorithm;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The last steps of a signature of version 4, which Amazon and OSS share. */
public final class SignatureV4 {
  /** Bodies are covered by checksums, not by signing. */
  public static final String UNSIGNED = "UNSIGNED-PAYLOAD";

  private static final String HMAC = "HmacSHA256";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final String algorithm;
  private volatile @Nullable DerivedKey latest;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record DerivedKey(String secret, String scope, byte[] bytes) {}

  public SignatureV4(String algorithm) {
    this.algorithm = algorithm;
  }

  public static String time(Instant now) {
    return TIME.format(now);
  }

  /** {@code secret} has the service's prefix. */
  public String of(String canonicalRequest, String time, String scope, String secret) {
    DerivedKey key = latest;
    if (key == null || !key.secret.equals(secret) || !key.scope.equals(scope)) {
      byte[] bytes = secret.getBytes(StandardCharsets.UTF_8);
      for (String step : scope.split("/", -1)) {
        bytes = Digests.hmac(HMAC, bytes, step);
      }
      key = new DerivedKey(secret, scope, bytes);
      latest = key;
    }
    String hash = Digests.hex(Algorithm.SHA256, canonicalRequest);
    return HexFormat.of()
        .formatHex(Digests.hmac(HMAC, key.bytes, String.join("\n", algorithm, time, scope, hash)));
  }
}
