package dev.barge.store.s3.auth;

import dev.barge.store.Algorithm;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The hashes of text that signatures are made of. */
public final class Digests {
  private Digests() {}

  public static String hex(Algorithm algorithm, String text) {
    return algorithm.of(text.getBytes(StandardCharsets.UTF_8)).hex();
  }

  public static byte[] hmac(String algorithm, byte[] key, String text) {
    return mac(algorithm, key).doFinal(text.getBytes(StandardCharsets.UTF_8));
  }

  static Mac mac(String algorithm, byte[] key) {
    try {
      Mac mac = Mac.getInstance(algorithm);
      mac.init(new SecretKeySpec(key, algorithm));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + algorithm, e);
    }
  }
}
