package dev.barge.testkit;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The real {@code minio} program on 127.0.0.1. It is optional: where it is missing, starting it
 * skips the test as {@link Programs#findOrSkip} does.
 */
public final class MinioServer extends S3Server {
  private final Path dir;
  private long pid;

  private MinioServer(Path dir, int port, @Nullable LoopbackCertificate certificate) {
    super(port, certificate);
    this.dir = dir;
  }

  /** Starts a plain HTTP server on a free port, with its files under {@code dir}. */
  public static MinioServer start(Path dir) throws IOException {
    return start(dir, freePort(), false);
  }

  /** Port 0 means any that is free. */
  public static MinioServer start(Path dir, int port) throws IOException {
    return start(dir, port == 0 ? freePort() : port, false);
  }

  private static MinioServer start(Path dir, int port, boolean tls) throws IOException {
    Path program = Programs.findOrSkip("minio");
    Path root = Files.createDirectories(dir.toAbsolutePath());
    MinioServer server =
        new MinioServer(root, port, tls ? LoopbackCertificate.create(root.resolve("certs")) : null);
    server.orClose(() -> server.launch(program));
    return server;
  }

  /** Starts an HTTPS server, whose clients must trust its {@link #certificate}. */
  public static MinioServer startWithTls(Path dir) throws IOException {
    return start(dir, freePort(), true);
  }

  /** Where MinIO keeps its buckets, a directory each. */
  public Path dataDirectory() {
    return dir.resolve("data");
  }

  public long pid() {
    return pid;
  }

  /** The Prometheus text of a group such as {@code api/requests}. MinIO does not cache that one. */
  public String metrics(String group) throws IOException {
    return get("/minio/metrics/v3/" + group);
  }

  private void launch(Path program) throws IOException {
    Daemon daemon =
        spawn(
            List.of(
                program.toString(),
                "server",
                "--quiet",
                "--address",
                endpoint().getAuthority(),
                "--certs-dir",
                dir.resolve(certificate().isEmpty() ? "no-certs" : "certs").toString(),
                dataDirectory().toString()),
            Map.of(
                "HOME", dir.toString(),
                "MINIO_ROOT_USER", accessKey(),
                "MINIO_ROOT_PASSWORD", secretKey(),
                "MINIO_UPDATE", "off",
                "MINIO_CALLHOME_ENABLE", "off",
                "MINIO_BROWSER", "off",
                "MINIO_SCANNER_SPEED", "slowest",
                "MINIO_PROMETHEUS_AUTH_TYPE", "public"),
            dir.resolve("minio.log"));
    pid = daemon.pid();
    // Unlike "live" and "ready", this fails until buckets and keys are loaded.
    daemon.await(() -> get("/minio/health/cluster"));
  }

  private String get(String path) throws IOException {
    var connection =
        (HttpURLConnection) endpoint().resolve(path).toURL().openConnection(Proxy.NO_PROXY);
    try {
      if (certificate().isPresent()) {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, certificate().get().trustManagers(), null);
        ((HttpsURLConnection) connection).setSSLSocketFactory(tls.getSocketFactory());
      }
      connection.setConnectTimeout((int) Daemon.TIME_LIMIT.toMillis());
      connection.setReadTimeout((int) Daemon.TIME_LIMIT.toMillis());
      return new String(connection.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    } finally {
      connection.disconnect();
    }
  }
}
