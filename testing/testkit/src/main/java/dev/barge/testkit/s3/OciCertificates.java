package dev.barge.testkit.s3;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/** Makes the X.509 certificates of a mock instance, which the JDK has no public API for. */
final class OciCertificates {
  private static final int SEQUENCE = 0x30;
  private static final byte[] SHA256_WITH_RSA =
      HexFormat.of().parseHex("300d06092a864886f70d01010b0500");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuMMddHHmmss'Z'").withZone(ZoneOffset.UTC);

  private OciCertificates() {}

  static byte[] issue(String subject, PublicKey key, String issuer, PrivateKey by, int serial) {
    Instant now = Instant.now();
    byte[] content =
        der(
            SEQUENCE,
            der(0x02, BigInteger.valueOf(serial).toByteArray()),
            SHA256_WITH_RSA,
            new X500Principal(issuer).getEncoded(),
            der(SEQUENCE, time(now.minusSeconds(60)), time(now.plus(Duration.ofHours(2)))),
            new X500Principal(subject).getEncoded(),
            key.getEncoded());
    try {
      java.security.Signature signature = java.security.Signature.getInstance("SHA256withRSA");
      signature.initSign(by);
      signature.update(content);
      return der(SEQUENCE, content, SHA256_WITH_RSA, der(0x03, new byte[1], signature.sign()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] time(Instant instant) {
    return der(0x17, TIME.format(instant).getBytes(US_ASCII));
  }

  private static byte[] der(int tag, byte[]... pieces) {
    int length = Stream.of(pieces).mapToInt(piece -> piece.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    Stream.of(pieces).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
