package dev.barge.store.oci;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.security.NoSuchAlgorithmException;
import java.security.spec.KeySpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.EncryptionException;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;

/**
 * The forms of a key that take Bouncy Castle. Java checks the signatures of its jars, which slows
 * the start, so a plain PKCS#8 key does not come here.
 */
final class OpenSslKeys {
  /** OpenSSL uses 2,048. The most that a key could ask for would take hours. */
  private static final BigInteger MAX_ROUNDS = BigInteger.valueOf(10_000_000);

  private OpenSslKeys() {}

  /** From PKCS#1, bare or inside PKCS#8. */
  static KeySpec decode(byte[] der) throws IOException {
    ASN1Sequence fields = ASN1Sequence.getInstance(der);
    ASN1Encodable pkcs1 =
        fields.getObjectAt(1) instanceof ASN1Sequence
            ? PrivateKeyInfo.getInstance(fields).parsePrivateKey()
            : fields;
    RSAPrivateKey key = RSAPrivateKey.getInstance(pkcs1);
    return new RSAPrivateCrtKeySpec(
        key.getModulus(),
        key.getPublicExponent(),
        key.getPrivateExponent(),
        key.getPrime1(),
        key.getPrime2(),
        key.getExponent1(),
        key.getExponent2(),
        key.getCoefficient());
  }

  /** For a key below a {@code DEK-Info} line, which gives the cipher and the IV. */
  static byte[] decrypt(byte[] encrypted, String cipher, byte[] iv, String passphrase)
      throws IOException, NoSuchAlgorithmException {
    // The library takes each character for a byte, and OpenSSL was given UTF-8.
    char[] bytes = new String(passphrase.getBytes(UTF_8), ISO_8859_1).toCharArray();
    try {
      return new BcPEMDecryptorProvider(bytes).get(cipher).decrypt(encrypted, iv);
    } catch (EncryptionException e) {
      // A cipher that it knows is the cause of its own failures.
      if (e.getCause() == null) {
        throw new NoSuchAlgorithmException(e);
      }
      throw e;
    }
  }

  /** For an {@code ENCRYPTED PRIVATE KEY}. */
  static byte[] decrypt(byte[] der, String passphrase)
      throws IOException, NoSuchAlgorithmException {
    PKCS8EncryptedPrivateKeyInfo key = new PKCS8EncryptedPrivateKeyInfo(der);
    if (!hasBoundedCost(key.getEncryptionAlgorithm())) {
      throw new NoSuchAlgorithmException();
    }
    try {
      return key.decryptPrivateKeyInfo(
              new JcePKCSPBEInputDecryptorProviderBuilder()
                  .setProvider(new BouncyCastleProvider())
                  .build(passphrase.toCharArray()))
          .getEncoded();
    } catch (PKCSException e) {
      if (e.getCause() instanceof OperatorCreationException) {
        throw new NoSuchAlgorithmException(e);
      }
      throw new IOException(e);
    }
  }

  private static boolean hasBoundedCost(AlgorithmIdentifier scheme) {
    if (!scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)) {
      return false;
    }
    KeyDerivationFunc derivation =
        PBES2Parameters.getInstance(scheme.getParameters()).getKeyDerivationFunc();
    if (!derivation.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBKDF2)) {
      return false;
    }
    BigInteger rounds = PBKDF2Params.getInstance(derivation.getParameters()).getIterationCount();
    return rounds.signum() > 0 && rounds.compareTo(MAX_ROUNDS) <= 0;
  }
}
