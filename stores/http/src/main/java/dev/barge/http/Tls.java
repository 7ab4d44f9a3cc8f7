package dev.barge.http;

import dev.barge.store.OrNull;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.security.GeneralSecurityException;
import java.security.Provider;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Makes TLS engines: BoringSSL's where its native library loads, since the JDK's ciphers are slow
 * until fully compiled, and the JDK's elsewhere.
 */
public final class Tls {
  private final SSLContext context;
  final String bundleSetting;

  private Tls(SSLContext context, String bundleSetting) {
    this.context = context;
    this.bundleSetting = bundleSetting;
  }

  /**
   * Sets up TLS.
   *
   * @param bundleSetting how users name a bundle, for messages
   */
  public static Tls create(TrustedCertificates authorities, String bundleSetting)
      throws StoreException {
    X509ExtendedTrustManager trust = authorities.trust();
    try {
      Provider provider = NativeCrypto.provider();
      SSLContext context =
          provider != null
              ? SSLContext.getInstance("TLS", provider)
              : SSLContext.getInstance("TLS");
      context.init(
          new javax.net.ssl.KeyManager[0], new TrustManager[] {new ServerTrust(trust)}, null);
      return new Tls(context, bundleSetting);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has TLS", e);
    }
  }

  /** For a server that has TLS, with the user's CA bundle if there is one. Null for any other. */
  public static @Nullable Tls to(
      Origin origin, Settings settings, OrNull.Call<String> bundle, String bundleSetting)
      throws StoreException {
    return origin.secure()
        ? create(TrustedCertificates.of(settings, bundle.run()), bundleSetting)
        : null;
  }

  SSLEngine newEngine(String host, int port) {
    SSLEngine engine = context.createSSLEngine(host, port);
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }
}
