package dev.barge.testkit;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import dev.barge.testkit.objectstore.AccessKey;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The roles part of Alibaba's and Tencent's metadata services, on loopback. */
public final class OssCosMetadataMock implements AutoCloseable {
  private static final String ROLE = "test-role";
  private static final String ALIBABA = "/latest/meta-data/ram/security-credentials/";
  private static final String TENCENT = "/meta-data/cam/security-credentials/";
  private static final String SESSION = "x-aliyun-ecs-metadata-token";

  private final Supplier<AccessKey> keys;
  private final String session = UUID.randomUUID().toString();
  private final AtomicInteger credentialsServed = new AtomicInteger();
  private final LoopbackServer server;

  /** Asks {@code keys} at each request for credentials. Alibaba's side insists on a session. */
  public OssCosMetadataMock(Supplier<AccessKey> keys) {
    this.keys = keys;
    this.server = LoopbackServer.start("oss-cos-metadata", (owner, socket) -> serve(socket));
  }

  public URI endpoint() {
    return server.endpoint();
  }

  public int credentialsServed() {
    return credentialsServed.get();
  }

  private void serve(Socket socket) throws IOException {
    var client = new HttpConnection(socket);
    for (RequestHead head = client.nextRequest(); head != null; head = client.nextRequest()) {
      String target = head.target();
      if (head.method().equals("PUT") && target.equals("/latest/api/token")) {
        client.reply(
            head.header(SESSION + "-ttl-seconds").isEmpty() ? 400 : 200, Map.of(), session);
      } else if (target.startsWith(ALIBABA) && !head.header(SESSION).equals(session)) {
        client.reply(403, Map.of(), "");
      } else if (target.equals(ALIBABA) || target.equals(TENCENT)) {
        client.reply(200, Map.of(), ROLE + "\n");
      } else if (target.equals(ALIBABA + ROLE)) {
        client.reply(200, Map.of(), credentials("AccessKeyId", "AccessKeySecret", "SecurityToken"));
      } else if (target.equals(TENCENT + ROLE)) {
        client.reply(200, Map.of(), credentials("TmpSecretId", "TmpSecretKey", "Token"));
      } else {
        client.reply(404, Map.of(), "");
      }
    }
  }

  private String credentials(String id, String secret, String token) {
    AccessKey key = keys.get();
    credentialsServed.incrementAndGet();
    Instant end = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 6 * 3600);
    return """
        {"Code": "Success", "%s": "%s", "%s": "%s", "%s": "%s", "Expiration": "%s", "ExpiredTime": %d}
        """
        .formatted(
            id,
            key.id(),
            secret,
            key.secret(),
            token,
            key.sessionToken(),
            end,
            end.getEpochSecond());
  }

  @Override
  public void close() {
    server.close();
  }
}
