package dev.barge.store.oci;

import dev.barge.fuzz.Parser;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;

/** Private keys, as PEM text and as the DER inside it. */
public final class KeyParsers {
  private KeyParsers() {}

  public static List<Parser> all() {
    byte[] key = seededKey();
    return List.of(
        Parser.ofText("PEM", text -> PemKey.parse(text, "word", "key"), pem("", key)),
        new Parser("DER", der -> PemKey.parse(pem("", der), null, "key"), List.of(key)),
        new Parser(
            "sealed DER",
            KeyParsers::sealed,
            List.of(HexFormat.of().parseHex(sealedWithRounds("00000010")))));
  }

  /** PBES2 in hex, with PBKDF2 and AES-256. What it seals is no key. */
  static String sealedWithRounds(String eightDigits) {
    return "306d305906092a864886f70d01050d304c302b06092a864886f70d01050c301e04080000000000000000"
        + ("0204" + eightDigits)
        + "300c06082a864886f70d02090500301d060960864801650304012a"
        + ("0410" + "00".repeat(16)).repeat(2);
  }

  /** A wrong passphrase is as far as any of these can get. */
  private static void sealed(byte[] der) throws IOException {
    try {
      PemKey.parse(pem("ENCRYPTED ", der), "word", "key");
    } catch (IOException e) {
      if (!e.getMessage().contains("Check the passphrase")) {
        throw e;
      }
    }
  }

  private static byte[] seededKey() {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(1);
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024, random);
      return generator.generateKeyPair().getPrivate().getEncoded();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  static String pem(String kind, byte[] der) {
    return "-----BEGIN %1$sPRIVATE KEY-----\n%2$s\n-----END %1$sPRIVATE KEY-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(der));
  }
}
