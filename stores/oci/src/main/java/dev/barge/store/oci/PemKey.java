package dev.barge.store.oci;

import dev.barge.store.Algorithm;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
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
  /** More lenient than Bouncy Castle's reader about indents and lost line breaks. */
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
    boolean encrypted = block.group(1).equals("ENCRYPTED ") || block.group(2) != null;
    if (encrypted && passphrase == null) {
      throw StoreException.invalid(
          source,
          "is encrypted. Set fs.oci.client.auth.passphrase, or pass_phrase in ~/.oci/config.");
    }
    try {
      return of(decrypted(block, Objects.requireNonNullElse(passphrase, "")));
    } catch (NoSuchAlgorithmException e) {
      throw StoreException.invalid(
          source, "has an unsupported encryption. Convert it with \"openssl rsa -aes256\".");
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      // The library reports bad ASN.1 by unchecked exceptions of many kinds.
      throw StoreException.invalid(
          source,
          encrypted
              ? "cannot be opened. Check the passphrase."
              : "is damaged, or not an RSA key. Name the API key's file.");
    }
  }

  private static byte[] decrypted(Matcher block, String passphrase)
      throws IOException, NoSuchAlgorithmException {
    byte[] body = Base64.getMimeDecoder().decode(block.group(4));
    if (block.group(2) != null) {
      byte[] iv = HexFormat.of().parseHex(block.group(3));
      return OpenSslKeys.decrypt(body, block.group(2), iv, passphrase);
    }
    return block.group(1).equals("ENCRYPTED ") ? OpenSslKeys.decrypt(body, passphrase) : body;
  }

  private static PemKey of(byte[] der) throws GeneralSecurityException, IOException {
    KeyFactory keys = Rsa.keyFactory();
    RSAPrivateCrtKey key;
    try {
      key = (RSAPrivateCrtKey) keys.generatePrivate(new PKCS8EncodedKeySpec(der));
    } catch (InvalidKeySpecException notPkcs8) {
      key = (RSAPrivateCrtKey) keys.generatePrivate(OpenSslKeys.decode(der));
    }
    RSAPublicKeySpec publicKey = new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent());
    return new PemKey(key, fingerprintOf(keys.generatePublic(publicKey)));
  }

  static String fingerprintOf(PublicKey key) {
    return Rsa.fingerprint(Algorithm.MD5, key.getEncoded());
  }

  @Override
  public String toString() {
    return fingerprint;
  }
}
