package dev.barge.store.oci;

import dev.barge.http.NativeCrypto;
import dev.barge.store.Algorithm;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.util.HexFormat;
import java.util.Objects;

/**
 * RSA by BoringSSL where its library loads. Each request is signed, and the JDK's arithmetic is
 * slow without the optimising compiler, which the launcher turns off.
 */
final class Rsa {
  private static final String SIGNATURE = "SHA256withRSA";
  private static final int SESSION_KEY_BITS = 2048;

  static final Provider PROVIDER =
      Objects.requireNonNullElseGet(
          NativeCrypto.provider(), () -> Security.getProviders("Signature." + SIGNATURE)[0]);

  private Rsa() {}

  /** Of the provider that signs, which would otherwise convert the key for each signature. */
  static KeyFactory keyFactory() throws GeneralSecurityException {
    return KeyFactory.getInstance("RSA", PROVIDER);
  }

  static KeyPair newKeyPair() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA", PROVIDER);
    generator.initialize(SESSION_KEY_BITS);
    return generator.generateKeyPair();
  }

  static byte[] sign(PrivateKey key, byte[] message) throws GeneralSecurityException {
    Signature signature = Signature.getInstance(SIGNATURE, PROVIDER);
    signature.initSign(key);
    signature.update(message);
    return signature.sign();
  }

  /** The digest of a public key or certificate, as pairs of hex digits between colons. */
  static String fingerprint(Algorithm algorithm, byte[] encoded) {
    return HexFormat.ofDelimiter(":").formatHex(algorithm.of(encoded).bytes());
  }
}
