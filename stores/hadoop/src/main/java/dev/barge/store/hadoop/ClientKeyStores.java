package dev.barge.store.hadoop;

import dev.barge.http.TrustedCertificates;
import dev.barge.store.Settings;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.security.ssl.KeyStoresFactory;
import org.apache.hadoop.security.ssl.SSLFactory;

/**
 * Gives Hadoop's client for key servers, on a worker, the client's trust store and certificate from
 * memory.
 */
public final class ClientKeyStores extends Configured implements KeyStoresFactory {
  private static final String TRUST = "Hadoop's trust store";
  private static final String KEYS = "Hadoop's client certificate";
  private static final String SIDE = "barge.worker.side";
  private static final String PREFIX = "ssl.client.keystore.";

  private KeyManager[] keys = {};
  private TrustManager[] trust = {};

  static void offer(Configuration site, Settings settings) {
    TrustedCertificates unused = authorities(site, settings);
    settings.client().offer(KEYS, detail -> keyStore(site));
  }

  private static TrustedCertificates authorities(Configuration site, Settings settings) {
    return TrustedCertificates.of(settings, TRUST, () -> HadoopTrustStore.read(site, settings));
  }

  /** Its type, its content in base64, its password and that of its key. Empty if there is none. */
  private static List<String> keyStore(Configuration site) throws StoreException {
    String location = site.getTrimmed(PREFIX + "location", "");
    if (location.isEmpty() || !site.getBoolean(SSLFactory.SSL_REQUIRE_CLIENT_CERT_KEY, false)) {
      return List.of();
    }
    try {
      char[] password =
          Objects.requireNonNullElse(site.getPassword(PREFIX + "password"), new char[0]);
      return List.of(
          site.getTrimmed(PREFIX + "type", "jks"),
          Base64.getEncoder().encodeToString(SmallFile.bytes(location, "a key store")),
          new String(password),
          new String(
              Objects.requireNonNullElse(site.getPassword(PREFIX + "keypassword"), password)));
    } catch (StoreException e) {
      throw e.adding("It comes from " + PREFIX + "location.");
    } catch (IOException e) {
      throw StoreException.invalid(
          location,
          "cannot be read (" + StoreException.summary(e) + "). Check " + PREFIX + "location.");
    }
  }

  static void use(Configuration site, String side) {
    site.set(SIDE, side);
    site.set(SSLFactory.KEYSTORES_FACTORY_CLASS_KEY, ClientKeyStores.class.getName());
  }

  @Override
  public void init(SSLFactory.Mode mode) throws IOException, GeneralSecurityException {
    Settings settings = WorkerSite.side(getConf().get(SIDE));
    trust = new TrustManager[] {authorities(getConf(), settings).trust()};
    List<String> told = settings.client().<List<String>>query(KEYS).ask("");
    if (!told.isEmpty()) {
      KeyStore store = KeyStore.getInstance(told.get(0));
      store.load(
          new ByteArrayInputStream(Base64.getDecoder().decode(told.get(1))),
          told.get(2).toCharArray());
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, told.get(3).toCharArray());
      keys = factory.getKeyManagers();
    }
  }

  @Override
  public KeyManager[] getKeyManagers() {
    return keys;
  }

  @Override
  public TrustManager[] getTrustManagers() {
    return trust;
  }

  @Override
  public void destroy() {}
}
