package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.TimeUnit;

/** A real web server on 127.0.0.1, which serves one directory with and without TLS. */
public final class NginxServer implements AutoCloseable {
  private static final String CONFIGURATION =
      """
      user %s %s;
      daemon off;
      master_process off;
      pid nginx.pid;
      events { worker_connections 4096; }
      http {
        access_log access.log;
        client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
        uwsgi_temp_path tmp; scgi_temp_path tmp;
        %s
        server {
          listen 127.0.0.1:%d;
          listen 127.0.0.1:%d ssl;
          ssl_certificate certs/public.crt;
          ssl_certificate_key certs/private.key;
          root files;
          %s
        }
      }
      """;

  private final Path dir;
  private final int port = S3Server.freePort();
  private final int tlsPort = S3Server.freePort();
  private final LoopbackCertificate certificate;
  private final Process process;

  /**
   * Skips the calling test where nginx is not installed. {@code locations} go in its server block.
   */
  public NginxServer(Path dir, String locations) throws IOException, InterruptedException {
    this(dir, "", locations);
  }

  /** {@code shared} goes in its http block. */
  public NginxServer(Path dir, String shared, String locations)
      throws IOException, InterruptedException {
    Path program = Programs.findOrSkip("nginx");
    this.dir = dir.toAbsolutePath();
    Files.createDirectories(files());
    certificate = LoopbackCertificate.create(this.dir.resolve("certs"));
    PosixFileAttributes ours = Files.readAttributes(dir, PosixFileAttributes.class);
    Files.writeString(
        dir.resolve("nginx.conf"),
        CONFIGURATION.formatted(
            ours.owner().getName(), ours.group().getName(), shared, port, tlsPort, locations));
    Path log = dir.resolve("nginx.log");
    process =
        new ProcessBuilder(
                program.toString(), "-p", this.dir + "/", "-e", "stderr", "-c", "nginx.conf")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    for (int tries = 0; !answers(); tries++) {
      if (process.waitFor(20, TimeUnit.MILLISECONDS) || tries == 1000) {
        close();
        throw new IOException("nginx did not start: " + Files.readString(log));
      }
    }
  }

  private boolean answers() {
    try (Socket socket = new Socket(LoopbackServer.address(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  public Path files() {
    return dir.resolve("files");
  }

  public String url(String path) {
    return "http://127.0.0.1:" + port + "/" + path;
  }

  public String secureUrl(String path) {
    return "https://127.0.0.1:" + tlsPort + "/" + path;
  }

  public LoopbackCertificate certificate() {
    return certificate;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
