package dev.barge.store.hadoop;

import dev.barge.http.TrustedCertificates;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives a worker's JVM the client's proxies and trust store, on which Hadoop's own code and
 * connectors rely.
 */
public final class ClientJvm {
  private static final String PROXIES = "the JVM's proxies";
  private static final String TRUST_STORE = "javax.net.ssl.trustStore";

  private ClientJvm() {}

  static void shareProxies(Settings settings) throws StoreException {
    if (!settings.client().isRemote()) {
      settings.client().offer(PROXIES, unused -> proxies());
      return;
    }
    Map<String, String> wanted = settings.client().<Map<String, String>>query(PROXIES).ask("");
    proxies().keySet().stream()
        .filter(key -> !wanted.containsKey(key))
        .forEach(System::clearProperty);
    wanted.forEach(System::setProperty);
  }

  private static Map<String, String> proxies() {
    Map<String, String> found = new HashMap<>();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.matches(
          "https?\\.(proxy|nonProxy).*|socks(Proxy|NonProxy).*|java\\.net\\.socks\\..*")) {
        found.put(key, System.getProperty(key));
      }
    }
    return found;
  }

  /** Libraries look for a file, and certificates are no secret. */
  public static void shareTrustStore(Settings settings) throws StoreException {
    TrustedCertificates ofClient = TrustedCertificates.of(settings, null);
    if (!settings.client().isRemote()) {
      return;
    }
    try {
      adopt(List.of(ofClient.trust().getAcceptedIssuers()));
    } catch (IOException | GeneralSecurityException e) {
      throw WorkerDirectory.unwritable(e);
    }
  }

  private static synchronized void adopt(List<X509Certificate> wanted)
      throws IOException, GeneralSecurityException {
    if (Set.copyOf(wanted)
        .equals(Set.copyOf(List.of(TrustedCertificates.trusting(null).getAcceptedIssuers())))) {
      return;
    }
    Path file = WorkerDirectory.get().resolve("authorities.jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      TrustedCertificates.storeOf(wanted).store(out, new char[0]);
    }
    System.setProperty(TRUST_STORE, file.toString());
    System.setProperty(TRUST_STORE + "Type", "JKS");
    System.clearProperty(TRUST_STORE + "Password");
  }
}
