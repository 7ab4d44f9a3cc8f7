package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.PublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The keys and tokens that a fake OCI accepts, each for one namespace, and its clock. */
public final class OciIdentities {
  private static final String TOKEN_PREFIX = "ST$";

  record Caller(PublicKey key, String namespace) {}

  private final Map<String, Caller> callers = new ConcurrentHashMap<>();
  private volatile Duration clockAhead = Duration.ZERO;

  OciIdentities() {}

  public void add(OciUser user, String namespace) {
    callers.put(user.keyId(), new Caller(user.keys().getPublic(), namespace));
  }

  /** A token that claims the given lifetime, and works until a test expires it. */
  public String issueToken(PublicKey key, Duration lifetime) {
    RSAPublicKey numbers = (RSAPublicKey) key;
    Map<String, String> webKey =
        Map.of(
            "kid",
            "session",
            "kty",
            "RSA",
            "n",
            url64(numbers.getModulus().toByteArray()),
            "e",
            url64(numbers.getPublicExponent().toByteArray()));
    long issued = now().getEpochSecond();
    Map<String, ?> claims =
        Map.of(
            "iat",
            issued,
            "exp",
            issued + lifetime.toSeconds(),
            "jwk",
            new String(OciJson.write(webKey), UTF_8));
    String token =
        String.join(
            ".",
            url64(OciJson.write(Map.of("alg", "RS256"))),
            url64(OciJson.write(claims)),
            url64(Hashes.random(256)));
    callers.put(TOKEN_PREFIX + token, new Caller(key, OciDialect.NAMESPACE));
    return token;
  }

  /** The tokens issued so far get 401 from now on. */
  public void expireTokens() {
    callers.keySet().removeIf(keyId -> keyId.startsWith(TOKEN_PREFIX));
  }

  public void setClockAhead(Duration ahead) {
    clockAhead = ahead;
  }

  Instant now() {
    return Instant.now().plus(clockAhead);
  }

  Caller caller(String keyId) {
    Caller caller = callers.get(keyId);
    if (caller == null) {
      throw OciSignature.notAuthenticated();
    }
    return caller;
  }

  private static String url64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
