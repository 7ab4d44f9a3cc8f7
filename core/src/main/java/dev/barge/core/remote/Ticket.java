package dev.barge.core.remote;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Where a job's client is, and the one key by which it and its workers know each other. */
final class Ticket {
  private static final int HANDSHAKE_MILLIS = 30_000;

  private final List<String> hosts;
  private final int port;
  private final PrivateKey key;
  private final Certificate certificate;
  private @Nullable SSLContext context;

  private Ticket(List<String> hosts, int port, PrivateKey key, Certificate certificate) {
    this.hosts = hosts;
    this.port = port;
    this.key = key;
    this.certificate = certificate;
  }

  static Ticket issue(List<String> hosts, int port) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      return new Ticket(hosts, port, keys.getPrivate(), Certificates.selfSigned(keys));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  static Ticket parse(String text) throws StoreException {
    String[] fields = text.strip().split(" ", -1);
    try {
      return new Ticket(
          List.of(fields[0].split(",", -1)),
          Integer.parseInt(fields[1]),
          KeyFactory.getInstance("EC")
              .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder().decode(fields[3]))),
          Certificates.read(Base64.getDecoder().decode(fields[2])));
    } catch (GeneralSecurityException | IllegalArgumentException | IndexOutOfBoundsException e) {
      // With no cause, since that may quote the key.
      throw StoreException.invalid("worker", "got no ticket. Engines start workers; see --engine.");
    }
  }

  String text() {
    try {
      return String.join(
          " ",
          String.join(",", hosts),
          Integer.toString(port),
          Base64.getEncoder().encodeToString(certificate.getEncoded()),
          secret());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String secret() {
    return Base64.getEncoder().encodeToString(key.getEncoded());
  }

  List<String> hosts() {
    return hosts;
  }

  int port() {
    return port;
  }

  /** Fails unless the other end has the same ticket. A worker may learn that only as it reads. */
  Socket secure(Socket plain, boolean asWorker) throws IOException {
    plain.setTcpNoDelay(true);
    plain.setSoTimeout(HANDSHAKE_MILLIS);
    SSLSocket socket =
        (SSLSocket) context().getSocketFactory().createSocket(plain, null, port, true);
    socket.setUseClientMode(asWorker);
    socket.setNeedClientAuth(true);
    socket.setEnabledProtocols(new String[] {"TLSv1.3"});
    socket.startHandshake();
    plain.setSoTimeout(0);
    return socket;
  }

  synchronized SSLContext context() {
    if (context == null) {
      try {
        // PKCS12 would spend a long time on guarding, with no password, what never leaves memory.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("job", key, new char[0], new Certificate[] {certificate});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
        trust.init(store);
        context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      } catch (GeneralSecurityException | IOException e) {
        throw new IllegalStateException(e);
      }
    }
    return context;
  }
}
