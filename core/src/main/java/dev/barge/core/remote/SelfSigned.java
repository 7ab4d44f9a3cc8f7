package dev.barge.core.remote;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Arrays;
import java.util.HexFormat;

/** The least X.509 certificate that TLS takes. The JDK can read one, but cannot make one. */
final class SelfSigned {
  private static final int SEQUENCE = 0x30;
  private static final int BIT_STRING = 0x03;
  private static final byte[] SERIAL_ONE = HexFormat.of().parseHex("020101");
  private static final byte[] ECDSA_WITH_SHA256 =
      HexFormat.of().parseHex("300a06082a8648ce3d040302");

  /** CN=barge. */
  private static final byte[] NAME =
      HexFormat.of().parseHex("3010310e300c06035504030c056261726765");

  private SelfSigned() {}

  /** It is valid from 2000 to 9999: the key lasts one job, and nodes' clocks may be anywhere. */
  static Certificate of(KeyPair keys) throws GeneralSecurityException {
    byte[] validity =
        der(SEQUENCE, der(0x17, ascii("000101000000Z")), der(0x18, ascii("99991231235959Z")));
    byte[] body =
        der(
            SEQUENCE,
            SERIAL_ONE,
            ECDSA_WITH_SHA256,
            NAME,
            validity,
            NAME,
            keys.getPublic().getEncoded());
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(keys.getPrivate());
    signer.update(body);
    return read(
        der(SEQUENCE, body, ECDSA_WITH_SHA256, der(BIT_STRING, new byte[1], signer.sign())));
  }

  static Certificate read(byte[] encoded) throws GeneralSecurityException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(encoded));
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static byte[] der(int tag, byte[]... contents) {
    int length = Arrays.stream(contents).mapToInt(content -> content.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    for (byte[] content : contents) {
      out.writeBytes(content);
    }
    return out.toByteArray();
  }
}
