package dev.barge.bench.sink;

import dev.barge.bench.data.Site;
import dev.barge.store.Threads;
import dev.barge.testkit.LoopbackCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.HttpProcessors;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.io.support.BasicHttpServerExpectationDecorator;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.conscrypt.Conscrypt;

/**
 * One bucket over TLS, for any keys. It serves what was loaded from the page cache, and keeps only
 * the length and CRC32C of an upload.
 */
public final class Sink implements AutoCloseable {
  private static final Http1Config BUFFERS = Http1Config.custom().setBufferSize(64 * 1024).build();

  private final NavigableMap<String, Stored> objects = new ConcurrentSkipListMap<>();
  private final AtomicLong requests = new AtomicLong();
  private final LoopbackCertificate certificate;
  private final Site site;
  private final ServerSocket listener;
  private final HttpService service;

  public Sink(Path dir) throws IOException {
    this.certificate = LoopbackCertificate.create(dir);
    this.site = new SinkSite(objects, dir.resolve("content"));
    SinkApi api = new SinkApi(objects);
    this.service =
        new HttpService(
            HttpProcessors.server("AmazonS3"),
            new BasicHttpServerExpectationDecorator(
                (request, trigger, context) -> {
                  requests.incrementAndGet();
                  trigger.submitResponse(api.answer(request));
                }));
    this.listener =
        context(dir.resolve("keys.p12"))
            .getServerSocketFactory()
            .createServerSocket(0, 4096, InetAddress.getLoopbackAddress());
    Threads.start("sink", this::accept);
  }

  /** HttpCore's own server shakes hands with one client at a time. */
  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        Threads.start("sink", () -> serve(socket));
      }
    } catch (IOException closed) {
      // That is how it is ended.
    }
  }

  private void serve(Socket socket) {
    try (socket;
        DefaultBHttpServerConnection connection =
            new DefaultBHttpServerConnection("https", BUFFERS)) {
      socket.setTcpNoDelay(true);
      connection.bind(socket);
      while (connection.isOpen()) {
        service.handleRequest(connection, HttpCoreContext.create());
      }
    } catch (IOException | HttpException gone) {
      // A tool that had more to ask will say so.
    }
  }

  private static SSLContext context(Path keyStore) throws IOException {
    char[] password = LoopbackCertificate.STORE_PASSWORD.toCharArray();
    try {
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
      SSLContext context = SSLContext.getInstance("TLS", Conscrypt.newProvider());
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot set up TLS with " + keyStore, e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  public LoopbackCertificate certificate() {
    return certificate;
  }

  public Site site() {
    return site;
  }

  public long requests() {
    return requests.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
