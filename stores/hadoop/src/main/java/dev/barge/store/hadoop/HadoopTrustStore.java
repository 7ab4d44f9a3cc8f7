package dev.barge.store.hadoop;

import dev.barge.http.TrustedCertificates;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.X509ExtendedTrustManager;
import org.apache.hadoop.conf.Configuration;

/** The authorities in the trust store that Hadoop's settings name, or else the JVM's. */
public final class HadoopTrustStore {
  public static final String LOCATION = "ssl.client.truststore.location";
  private static final String PASSWORD = "ssl.client.truststore.password";

  private HadoopTrustStore() {}

  /** For the client's machine only. */
  public static X509ExtendedTrustManager read(Configuration ssl, Settings settings)
      throws StoreException {
    String location = ssl.getTrimmed(LOCATION, "");
    if (location.isEmpty()) {
      return TrustedCertificates.of(settings, null).trust();
    }
    try {
      char[] password = ssl.getPassword(PASSWORD);
      if (password != null) {
        settings.secrets().add(new String(password));
      }
      KeyStore authorities =
          KeyStore.getInstance(
              new File(location), password == null || password.length == 0 ? null : password);
      if (authorities.size() == 0) {
        throw new IOException("it shows no certificate");
      }
      return TrustedCertificates.trusting(authorities);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new StoreException(
          StoreException.Kind.INVALID,
          location,
          "cannot be read as a JKS or PKCS12 trust store ("
              + StoreException.summary(e)
              + "). Check "
              + LOCATION
              + " and "
              + PASSWORD
              + ".",
          e);
    }
  }
}
