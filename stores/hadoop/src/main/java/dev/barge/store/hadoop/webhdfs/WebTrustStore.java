package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Tls;
import dev.barge.http.TrustedCertificates;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopSite;
import dev.barge.store.hadoop.HadoopTrustStore;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** The authorities that Hadoop's {@code ssl-client.xml} names, or else the JVM's. */
final class WebTrustStore {
  private WebTrustStore() {}

  static Tls tls(Configuration site, Settings settings) throws StoreException {
    return Tls.create(
        TrustedCertificates.of(
            settings,
            "SWebHDFS's trust store",
            () -> HadoopTrustStore.read(withSslFile(site, settings), settings)),
        HadoopTrustStore.LOCATION);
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
