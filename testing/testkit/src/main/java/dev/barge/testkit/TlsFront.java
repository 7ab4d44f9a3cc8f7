package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.Tunnel;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Serves a plain server on loopback over TLS, with a certificate of its own. */
public final class TlsFront implements AutoCloseable {
  private final LoopbackCertificate certificate;
  private final LoopbackServer server;

  private TlsFront(LoopbackCertificate certificate, SSLContext tls, int targetPort) {
    this.certificate = certificate;
    this.server =
        LoopbackServer.start(
            "tls-front",
            (owner, socket) -> {
              try (Socket secure = tls.getSocketFactory().createSocket(socket, null, true);
                  Tunnel tunnel = new Tunnel(owner, LoopbackServer.address(), targetPort)) {
                tunnel.relay(
                    secure.getInputStream(),
                    secure.getOutputStream(),
                    InputStream::transferTo,
                    InputStream::transferTo);
              }
            });
  }

  public static TlsFront start(Path dir, int targetPort)
      throws IOException, GeneralSecurityException {
    LoopbackCertificate certificate = LoopbackCertificate.create(dir);
    char[] password = LoopbackCertificate.STORE_PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(dir.resolve("keys.p12").toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return new TlsFront(certificate, tls, targetPort);
  }

  public URI endpoint() {
    return URI.create("https://" + LoopbackServer.HOST + ":" + server.port());
  }

  public Path pemFile() {
    return certificate.pemFile();
  }

  @Override
  public void close() {
    server.close();
  }
}
