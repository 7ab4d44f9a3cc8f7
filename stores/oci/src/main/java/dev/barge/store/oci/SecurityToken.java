package dev.barge.store.oci;

import dev.barge.http.Json;
import dev.barge.store.Secrets;
import java.io.IOException;
import java.security.PrivateKey;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JSON web token that vouches for a key. Only its times are read. */
final class SecurityToken {
  static final String KEY_ID_PREFIX = "ST$";

  private static final Pattern FORM = Pattern.compile("[\\w=-]+\\.([\\w=-]+)\\.[\\w=-]+");

  private final String text;
  final long expiresAtMillis;

  /** By the issuer's clock alone, where the token tells when it was issued. */
  final long lifetimeMillis;

  SecurityToken(String text, Secrets secrets) throws IOException {
    secrets.add(text);
    this.text = text;
    Matcher parts = FORM.matcher(text);
    try {
      Json claims =
          Json.parse(Base64.getUrlDecoder().decode(parts.matches() ? parts.group(1) : "?"));
      String issued = claims.text("iat");
      expiresAtMillis = 1000 * Long.parseLong(claims.required("exp"));
      lifetimeMillis =
          expiresAtMillis
              - (issued == null ? System.currentTimeMillis() : 1000 * Long.parseLong(issued));
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException("The security token is malformed", e);
    }
  }

  Signer signer(PrivateKey key) {
    return new Signer(KEY_ID_PREFIX + text, key);
  }
}
