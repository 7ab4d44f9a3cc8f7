package dev.barge.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.ProxyConfiguration;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server on 127.0.0.1, with one user. */
public abstract class S3Server implements AutoCloseable {
  public static final String REGION = "us-east-1";

  private final URI endpoint;
  private final @Nullable LoopbackCertificate certificate;
  // A slash and a plus break clients that put a secret in a URL or decode it.
  private final String secretKey = "s/" + UUID.randomUUID() + "+k";
  private final S3Client client;
  private final List<Daemon> daemons = new ArrayList<>();

  S3Server(int port, @Nullable LoopbackCertificate certificate) {
    this.certificate = certificate;
    this.endpoint = URI.create((certificate == null ? "http" : "https") + "://127.0.0.1:" + port);
    this.client = newClient(endpoint);
  }

  public URI endpoint() {
    return endpoint;
  }

  public String accessKey() {
    return "barge-test";
  }

  public String secretKey() {
    return secretKey;
  }

  public Optional<LoopbackCertificate> certificate() {
    return Optional.ofNullable(certificate);
  }

  /** A client that the server owns and closes. */
  public S3Client client() {
    return client;
  }

  /** A client for the caller to close, which reaches this server by way of a relay or proxy. */
  public final S3Client newClient(URI via) {
    UrlConnectionHttpClient.Builder http =
        UrlConnectionHttpClient.builder()
            .socketTimeout(Daemon.TIME_LIMIT)
            .proxyConfiguration(
                ProxyConfiguration.builder()
                    .useSystemPropertyValues(false)
                    .useEnvironmentVariablesValues(false)
                    .build());
    if (certificate != null) {
      http.tlsTrustManagersProvider(certificate::trustManagers);
    }
    return S3Client.builder()
        .httpClientBuilder(http)
        .endpointOverride(via)
        .forcePathStyle(true)
        // SeaweedFS misreads a checksum that follows signed chunks.
        .serviceConfiguration(c -> c.chunkedEncodingEnabled(false))
        .region(Region.of(REGION))
        // The "auto" mode would ask the instance metadata service where it runs.
        .defaultsMode(DefaultsMode.STANDARD)
        .overrideConfiguration(c -> c.defaultProfileFile(ProfileFile.aggregator().build()))
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey(), secretKey)))
        .build();
  }

  @Override
  public void close() {
    client.close();
    daemons.forEach(Daemon::close);
  }

  /**
   * The process ends with the server. It gets no other variables, since the user's own could point
   * at real services.
   */
  Daemon spawn(List<String> command, Map<String, String> environment, Path log) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(log.resolveSibling("").toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Daemon daemon = new Daemon(builder, log);
    daemons.add(daemon);
    return daemon;
  }

  /** Leaves no process behind if the start fails. */
  void orClose(Daemon.Check start) throws IOException {
    try {
      start.run();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Fails until the server takes its user's keys. */
  void listBuckets() throws IOException {
    try {
      client.listBuckets();
    } catch (SdkException e) {
      throw new IOException(e);
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
