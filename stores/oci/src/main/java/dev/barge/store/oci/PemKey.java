package dev.barge.store.oci;

import dev.barge.store.Algorithm;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An RSA private key from PEM text.
 *
 * @param fingerprint by which OCI knows the key
 */
record PemKey(PrivateKey key, String fingerprint) {
  private static final Pattern BLOCK =
      Pattern.compile(
          "-----BEGIN (RSA |ENCRYPTED |)PRIVATE KEY-----\\s*+"
              + "(?:Proc-Type:\\s*4,ENCRYPTED\\s+DEK-Info:\\s*([\\w-]+),(\\p{XDigit}{16,}+))?"
              + "([A-Za-z0-9+/=\\s]++)-----END");

  static PemKey read(String file, @Nullable String passphrase) throws StoreException {
    return parse(SmallFile.text(file, "the private key"), passphrase, file);
  }

  static PemKey parse(String text, @Nullable String passphrase, String source)
      throws StoreException {
    Matcher block = BLOCK.matcher(text);
    if (!block.find()) {
      throw StoreException.invalid(
          source,
          text.contains("PUBLIC KEY")
              ? "is a public key. Name the private one."
              : "is not an RSA private key in PEM form. Name the API key's file.");
    }
    boolean sealed = block.group(1).equals("ENCRYPTED ") || block.group(2) != null;
    if (sealed && passphrase == null) {
      throw StoreException.invalid(
          source,
          "is encrypted. Set fs.oci.client.auth.passphrase, or pass_phrase in ~/.oci/config.");
    }
    try {
      return of(numbers(unsealed(block, Objects.requireNonNullElse(passphrase, ""))));
    } catch (NoSuchAlgorithmException e) {
      throw StoreException.invalid(
          source, "has an unsupported encryption. Convert it with \"openssl rsa -aes256\".");
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw StoreException.invalid(
          source,
          sealed
              ? "cannot be opened. Check the passphrase."
              : "is damaged, or not an RSA key. Name the API key's file.");
    }
  }

  private static byte[] unsealed(Matcher block, String passphrase) throws GeneralSecurityException {
    byte[] body = Base64.getMimeDecoder().decode(block.group(4));
    if (block.group(2) != null) {
      byte[] iv = HexFormat.of().parseHex(block.group(3));
      return KeyEncryption.openTraditional(block.group(2), iv, body, passphrase);
    }
    return block.group(1).equals("ENCRYPTED ") ? KeyEncryption.openPkcs8(body, passphrase) : body;
  }

  /** From PKCS#1, bare or inside PKCS#8. */
  private static RSAPrivateCrtKeySpec numbers(byte[] encoded) throws InvalidKeySpecException {
    Der key = afterVersion(encoded);
    if (key.nextIs(Der.SEQUENCE)) {
      key.sequence();
      key = afterVersion(key.next(Der.OCTETS));
    }
    return new RSAPrivateCrtKeySpec(
        key.integer(),
        key.integer(),
        key.integer(),
        key.integer(),
        key.integer(),
        key.integer(),
        key.integer(),
        key.integer());
  }

  private static Der afterVersion(byte[] encoded) throws InvalidKeySpecException {
    Der fields = new Der(encoded).sequence();
    fields.integer();
    return fields;
  }

  private static PemKey of(RSAPrivateCrtKeySpec numbers) throws GeneralSecurityException {
    PublicKey publicKey =
        KeyFactory.getInstance("RSA", Rsa.PROVIDER)
            .generatePublic(
                new RSAPublicKeySpec(numbers.getModulus(), numbers.getPublicExponent()));
    return new PemKey(Rsa.privateKey(numbers), fingerprintOf(publicKey));
  }

  static String fingerprintOf(PublicKey key) {
    return Rsa.fingerprint(Algorithm.MD5, key.getEncoded());
  }

  @Override
  public String toString() {
    return fingerprint;
  }
}
