package dev.barge.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.barge.store.ClientEnvironment;
import dev.barge.store.Lazy;
import dev.barge.store.Settings;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Objects;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** The certificate authorities that the client trusts. Its workers trust those and no others. */
public final class TrustedCertificates {
  private static final String JVM = "the JVM's trust store";

  private final ClientEnvironment client;
  private final String name;
  private final StoreCall<X509ExtendedTrustManager> onClient;
  private final Lazy<X509ExtendedTrustManager> trust = new Lazy<>();

  private TrustedCertificates(
      ClientEnvironment client, String name, StoreCall<X509ExtendedTrustManager> onClient) {
    this.client = client;
    this.name = name;
    this.onClient = onClient;
  }

  /** Those in the user's CA bundle if there is one, and in the JVM's trust store otherwise. */
  public static TrustedCertificates of(Settings settings, @Nullable String bundle) {
    return of(settings, Objects.requireNonNullElse(bundle, JVM), () -> read(bundle));
  }

  /** For authorities that come in another form. Nothing is read until they are needed. */
  public static TrustedCertificates of(
      Settings settings, String place, StoreCall<X509ExtendedTrustManager> onClient) {
    TrustedCertificates trusted =
        new TrustedCertificates(settings.client(), "the certificates in " + place, onClient);
    settings.client().offer(trusted.name, unused -> encode(trusted.trust()));
    return trusted;
  }

  public X509ExtendedTrustManager trust() throws StoreException {
    return trust.get(client.isRemote() ? this::borrow : onClient::run);
  }

  private X509ExtendedTrustManager borrow() throws StoreException {
    try {
      return trusting(parse(new ByteArrayInputStream(client.<byte[]>query(name).ask(""))));
    } catch (GeneralSecurityException e) {
      throw unreadable(name, e);
    }
  }

  private static byte[] encode(X509ExtendedTrustManager trust) throws StoreException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    try {
      for (X509Certificate authority : trust.getAcceptedIssuers()) {
        all.writeBytes(authority.getEncoded());
      }
    } catch (CertificateEncodingException e) {
      throw unreadable("the client's trust store", e);
    }
    return all.toByteArray();
  }

  private static X509ExtendedTrustManager read(@Nullable String bundle) throws StoreException {
    try {
      return trusting(bundle == null ? null : load(bundle));
    } catch (GeneralSecurityException e) {
      throw unreadable(Objects.requireNonNullElse(bundle, JVM), e);
    }
  }

  private static KeyStore load(String bundle) throws StoreException, GeneralSecurityException {
    // It may be binary. After a byte-order mark, Java would pass over a certificate in silence.
    byte[] bytes =
        new String(SmallFile.bytes(bundle, "CA certificates"), ISO_8859_1)
            .replace("\u00ef\u00bb\u00bf-----BEGIN", "\n-----BEGIN")
            .getBytes(ISO_8859_1);
    KeyStore store = parse(new ByteArrayInputStream(bytes));
    if (store.size() == 0) {
      throw new GeneralSecurityException("it holds none");
    }
    return store;
  }

  private static KeyStore parse(InputStream in) throws GeneralSecurityException {
    return storeOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
  }

  public static KeyStore storeOf(Iterable<? extends Certificate> authorities)
      throws GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    try {
      store.load(null, null);
    } catch (IOException e) {
      throw new IllegalStateException("An empty store reads nothing", e);
    }
    for (Certificate authority : authorities) {
      store.setCertificateEntry("ca" + store.size(), authority);
    }
    return store;
  }

  /** Null stands for this JVM's trust store. */
  public static X509ExtendedTrustManager trusting(@Nullable KeyStore authorities)
      throws GeneralSecurityException {
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(authorities);
    return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
  }

  private static StoreException unreadable(String place, Exception error) {
    return StoreException.invalid(
        place, "cannot be read as CA certificates (" + StoreException.summary(error) + ").", error);
  }
}
