package dev.barge.store.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Undoes the two ways in which OpenSSL puts a passphrase on a key. */
final class KeyEncryption {
  private static final String PBES2 = "2a864886f70d01050d";
  private static final String PBKDF2 = "2a864886f70d01050c";
  private static final Map<String, String> HMACS =
      Map.of(
          "2a864886f70d0207", "SHA1",
          "2a864886f70d0209", "SHA256",
          "2a864886f70d020a", "SHA384",
          "2a864886f70d020b", "SHA512");
  private static final List<Scheme> SCHEMES =
      List.of(
          new Scheme("AES-128-CBC", "608648016503040102", "AES", 16),
          new Scheme("AES-192-CBC", "608648016503040116", "AES", 24),
          new Scheme("AES-256-CBC", "60864801650304012a", "AES", 32),
          new Scheme("DES-EDE3-CBC", "2a864886f70d0307", "DESede", 24));
  private static final int SALT_BYTES = 8;

  /** OpenSSL uses 2,048. The most that a key could ask for would take hours. */
  private static final BigInteger MAX_ROUNDS = BigInteger.valueOf(10_000_000);

  private record Scheme(String name, String objectId, String cipher, int keyBytes) {
    static Scheme of(String nameOrId) throws NoSuchAlgorithmException {
      for (Scheme scheme : SCHEMES) {
        if (scheme.name.equals(nameOrId) || scheme.objectId.equals(nameOrId)) {
          return scheme;
        }
      }
      throw new NoSuchAlgorithmException();
    }

    byte[] decrypt(byte[] key, byte[] iv, byte[] sealed) throws GeneralSecurityException {
      Cipher opener = Cipher.getInstance(cipher + "/CBC/PKCS5Padding");
      opener.init(
          Cipher.DECRYPT_MODE,
          new SecretKeySpec(key, 0, keyBytes, cipher),
          new IvParameterSpec(iv));
      return opener.doFinal(sealed);
    }
  }

  private KeyEncryption() {}

  /** For a key below a {@code DEK-Info} line, which gives the cipher and the IV. */
  static byte[] openTraditional(String cipher, byte[] iv, byte[] sealed, String passphrase)
      throws GeneralSecurityException {
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    ByteBuffer key = ByteBuffer.allocate(2 * md5.getDigestLength());
    byte[] block = new byte[0];
    while (key.hasRemaining()) {
      md5.update(block);
      md5.update(passphrase.getBytes(UTF_8));
      md5.update(iv, 0, SALT_BYTES);
      block = md5.digest();
      key.put(block);
    }
    return Scheme.of(cipher).decrypt(key.array(), iv, sealed);
  }

  /** For an {@code ENCRYPTED PRIVATE KEY}. The JDK takes only some of these, and only in ASCII. */
  static byte[] openPkcs8(byte[] encoded, String passphrase) throws GeneralSecurityException {
    Der whole = new Der(encoded).sequence();
    Der parameters = parametersOf(PBES2, whole.sequence());
    Der derivation = parametersOf(PBKDF2, parameters.sequence());
    byte[] salt = derivation.next(Der.OCTETS);
    BigInteger rounds = derivation.integer();
    if (rounds.signum() <= 0 || rounds.compareTo(MAX_ROUNDS) > 0) {
      throw new NoSuchAlgorithmException();
    }
    if (derivation.nextIs(Der.INTEGER)) {
      derivation.integer(); // The key's length, which the cipher fixes.
    }
    String hmac =
        derivation.nextIs(Der.SEQUENCE) ? HMACS.get(derivation.sequence().objectId()) : "SHA1";
    Der encryption = parameters.sequence();
    Scheme scheme = Scheme.of(encryption.objectId());
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmac" + hmac)
            .generateSecret(
                new PBEKeySpec(
                    passphrase.toCharArray(), salt, rounds.intValue(), 8 * scheme.keyBytes()))
            .getEncoded();
    return scheme.decrypt(key, encryption.next(Der.OCTETS), whole.next(Der.OCTETS));
  }

  private static Der parametersOf(String objectId, Der algorithm) throws GeneralSecurityException {
    if (!algorithm.objectId().equals(objectId)) {
      throw new NoSuchAlgorithmException();
    }
    return algorithm.sequence();
  }
}
