package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.math.BigInteger;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509v1CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes the X.509 certificates of a mock instance, which the JDK has no public API for. */
final class OciCertificates {
  private OciCertificates() {}

  static byte[] issue(String subject, PublicKey key, String issuer, PrivateKey by, int serial) {
    Instant now = Instant.now();
    try {
      return new JcaX509v1CertificateBuilder(
              new X500Principal(issuer),
              BigInteger.valueOf(serial),
              Date.from(now.minusSeconds(60)),
              Date.from(now.plus(Duration.ofHours(2))),
              new X500Principal(subject),
              key)
          .build(new JcaContentSignerBuilder("SHA256withRSA").build(by))
          .getEncoded();
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }
}
