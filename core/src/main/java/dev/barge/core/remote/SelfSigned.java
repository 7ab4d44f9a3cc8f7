package dev.barge.core.remote;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERGeneralizedTime;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERUTCTime;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V1TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/**
 * The least X.509 certificate that TLS takes, which the JDK can read but not make. It uses nothing
 * but the JDK and Bouncy Castle's core jar, since {@link Certificates} may load it with only those.
 */
public final class SelfSigned {
  private SelfSigned() {}

  /** It is valid from 2000 to 9999: the key lasts one job, and nodes' clocks may be anywhere. */
  public static byte[] encode(KeyPair keys) throws GeneralSecurityException, IOException {
    AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    X500Name name = new X500Name("CN=barge");
    V1TBSCertificateGenerator fields = new V1TBSCertificateGenerator();
    fields.setSerialNumber(new ASN1Integer(1));
    fields.setSignature(algorithm);
    fields.setIssuer(name);
    fields.setSubject(name);
    fields.setStartDate(new Time(new DERUTCTime("000101000000Z")));
    fields.setEndDate(new Time(new DERGeneralizedTime("99991231235959Z")));
    fields.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded()));
    TBSCertificate body = fields.generateTBSCertificate();
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(keys.getPrivate());
    signer.update(body.getEncoded());
    return new DERSequence(new ASN1Encodable[] {body, algorithm, new DERBitString(signer.sign())})
        .getEncoded();
  }
}
