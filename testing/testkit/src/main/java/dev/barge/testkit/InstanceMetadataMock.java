package dev.barge.testkit;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import dev.barge.testkit.objectstore.AccessKey;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The credentials part of the EC2 instance metadata service, version 2 only, on loopback. */
public final class InstanceMetadataMock implements AutoCloseable {
  public static final String ROLE = "test-role";
  public static final String REGION = "cn-northwest-1";
  private static final String ROLES_PATH = "/latest/meta-data/iam/security-credentials/";
  private static final String TTL_HEADER = "x-aws-ec2-metadata-token-ttl-seconds";
  private static final int MAX_TTL_SECONDS = 21_600;

  private final Supplier<AccessKey> keys;
  private final Duration lifetime;
  private final String token = UUID.randomUUID().toString();
  private final AtomicInteger credentialsServed = new AtomicInteger();
  private final AtomicInteger requests = new AtomicInteger();
  private final LoopbackServer server;

  private InstanceMetadataMock(Supplier<AccessKey> keys, Duration lifetime) {
    this.keys = keys;
    this.lifetime = lifetime;
    this.server = LoopbackServer.start("instance-metadata", (owner, socket) -> serve(socket));
  }

  /** Asks {@code keys} at each request for credentials, and says they last six hours. */
  public static InstanceMetadataMock start(Supplier<AccessKey> keys) {
    return start(keys, Duration.ofHours(6));
  }

  public static InstanceMetadataMock start(Supplier<AccessKey> keys, Duration lifetime) {
    return new InstanceMetadataMock(keys, lifetime);
  }

  /** The value for {@code AWS_EC2_METADATA_SERVICE_ENDPOINT}. */
  public URI endpoint() {
    return server.endpoint();
  }

  public int credentialsServed() {
    return credentialsServed.get();
  }

  public int requests() {
    return requests.get();
  }

  private void serve(Socket socket) throws IOException {
    var client = new HttpConnection(socket);
    for (RequestHead head = client.nextRequest(); head != null; head = client.nextRequest()) {
      requests.incrementAndGet();
      if (head.method().equals("PUT") && head.target().equals("/latest/api/token")) {
        issueToken(client, head.header(TTL_HEADER));
      } else if (!head.header("x-aws-ec2-metadata-token").equals(token)) {
        client.reply(401, Map.of(), "");
      } else if (!head.method().equals("GET")) {
        client.reply(405, Map.of(), "");
      } else if (head.target().equals("/latest/meta-data/placement/region")) {
        client.reply(200, Map.of(), REGION);
      } else if (head.target().equals(ROLES_PATH)) {
        client.reply(200, Map.of(), ROLE);
      } else if (head.target().equals(ROLES_PATH + ROLE)) {
        client.reply(200, Map.of(), credentials());
      } else {
        client.reply(404, Map.of(), "");
      }
    }
  }

  private void issueToken(HttpConnection client, String ttl) throws IOException {
    if (ttl.matches("[1-9]\\d{0,4}") && Integer.parseInt(ttl) <= MAX_TTL_SECONDS) {
      client.reply(200, Map.of(TTL_HEADER, ttl), token);
    } else {
      client.reply(400, Map.of(), "");
    }
  }

  private String credentials() {
    AccessKey key = keys.get();
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    credentialsServed.incrementAndGet();
    return """
        {"Code": "Success", "LastUpdated": "%s", "Type": "AWS-HMAC", "AccessKeyId": "%s",
         "SecretAccessKey": "%s", "Token": "%s", "Expiration": "%s"}
        """
        .formatted(now, key.id(), key.secret(), key.sessionToken(), now.plus(lifetime));
  }

  @Override
  public void close() {
    server.close();
  }
}
