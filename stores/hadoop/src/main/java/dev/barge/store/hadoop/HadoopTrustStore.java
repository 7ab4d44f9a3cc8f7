package dev.barge.store.hadoop;

import dev.barge.http.Tls;
import dev.barge.http.TrustedCertificates;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.X509ExtendedTrustManager;
import org.apache.hadoop.conf.Configuration;

/** The authorities in the trust store that Hadoop's settings name, or else the JVM's. */
public final class HadoopTrustStore {
  private static final String LOCATION = "ssl.client.truststore.location";
  private static final String PASSWORD = "ssl.client.truststore.password";

  private HadoopTrustStore() {}

  /** For the client's machine only. */
  static X509ExtendedTrustManager read(Configuration ssl, Settings settings) throws StoreException {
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
      throw StoreException.invalid(
          location,
          "cannot be read as a JKS or PKCS12 trust store (%s). Check %s and %s."
              .formatted(StoreException.summary(e), LOCATION, PASSWORD),
          e);
    }
  }

  /** For SWebHDFS, which also reads {@code ssl-client.xml}. */
  public static Tls tls(Configuration site, Settings settings) throws StoreException {
    return Tls.create(
        TrustedCertificates.of(
            settings, "SWebHDFS's trust store", () -> read(withSslFile(site, settings), settings)),
        LOCATION);
  }

  private static Configuration withSslFile(Configuration site, Settings settings)
      throws StoreException {
    Configuration ssl = new Configuration(site);
    String directory = settings.siteDirectory();
    Path file =
        directory == null
            ? null
            : Path.of(directory)
                .resolve(site.getTrimmed("hadoop.ssl.client.conf", "ssl-client.xml"));
    if (file != null && Files.exists(file)) {
      HadoopSite.add(ssl, file);
    }
    return ssl;
  }
}
