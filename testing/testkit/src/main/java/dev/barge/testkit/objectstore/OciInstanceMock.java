package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** An OCI instance's metadata service, version 2, and the federation service, on loopback. */
public final class OciInstanceMock implements AutoCloseable {
  private static final String BASE = "/opc/v2/";
  private static final String AUTHORITY = "CN=PKISVC Identity Intermediate";
  private static final String INSTANCE =
      "CN=ocid1.instance.oc1..fake, OU=opc-certtype:instance, OU=opc-tenant:" + OciUser.TENANCY;

  private final OciIdentities identities;
  private final KeyPair authority = OciUser.named("first").keys();
  private final KeyPair instance = OciUser.named("second").keys();
  private final byte[] intermediate =
      OciCertificates.issue(AUTHORITY, authority.getPublic(), AUTHORITY, authority.getPrivate(), 1);
  private final AtomicInteger serial = new AtomicInteger(1);
  private final List<String> tokens = new CopyOnWriteArrayList<>();
  private final LoopbackServer server;
  private volatile byte[] leaf = newLeaf();
  private volatile Duration lifetime = Duration.ofMinutes(20);
  private volatile int federationStatus = 200;

  /** Its tokens are good at the fake that has these identities. */
  public OciInstanceMock(OciIdentities identities) {
    this.identities = identities;
    this.server = LoopbackServer.start("oci-instance", (owner, socket) -> serve(socket));
  }

  public String metadataUrl() {
    return server.endpoint() + BASE;
  }

  public String federationUrl() {
    return server.endpoint().toString();
  }

  /** Keeps a client away from the real services. */
  public Map<String, String> environment() {
    return Map.of(
        "OCI_METADATA_BASE_URL", metadataUrl(), "OCI_SDK_AUTH_CLIENT_REGION_URL", federationUrl());
  }

  public List<String> tokens() {
    return List.copyOf(tokens);
  }

  public void reportLifetime(Duration reported) {
    lifetime = reported;
  }

  /** Any status but 200 stops the issuing of tokens. */
  public void answerFederationWith(int status) {
    federationStatus = status;
  }

  /** From now on the old certificate gets no token. */
  public void rotateCertificate() {
    leaf = newLeaf();
  }

  private byte[] newLeaf() {
    return OciCertificates.issue(
        INSTANCE,
        instance.getPublic(),
        AUTHORITY,
        authority.getPrivate(),
        serial.incrementAndGet());
  }

  private void serve(Socket socket) throws IOException {
    var client = new HttpConnection(socket);
    for (RequestHead head = client.nextRequest(); head != null; head = client.nextRequest()) {
      Reply reply;
      try {
        reply =
            head.method().equals("POST") && head.target().equals("/v1/x509")
                ? federate(head, OciSignature.documentOf(head, client))
                : Reply.of(200, Content.of(metadata(head).getBytes(UTF_8)));
      } catch (Refusal refusal) {
        reply = OciJson.error(refusal);
      }
      reply.with("date", Reply.HTTP_DATE.format(identities.now()));
      client.reply(reply.status(), reply.headers(), new String(reply.body().toBytes(), UTF_8));
    }
  }

  private String metadata(RequestHead head) {
    OciSignature.require(head.header("authorization").equals("Bearer Oracle"));
    return switch (head.target()) {
      case BASE + "instance/region" -> "str";
      case BASE + "instance/regionInfo" ->
          """
          {"realmKey": "oc19", "realmDomainComponent": "oraclecloud.invalid",
           "regionKey": "STR", "regionIdentifier": "eu-frankfurt-2"}
          """;
      case BASE + "identity/cert.pem" -> OciUser.pem("CERTIFICATE", leaf);
      case BASE + "identity/intermediate.pem" -> OciUser.pem("CERTIFICATE", intermediate);
      case BASE + "identity/key.pem" ->
          OciUser.pem("PRIVATE KEY", instance.getPrivate().getEncoded());
      default -> throw new Refusal(404, "NotFound", "No such path");
    };
  }

  private Reply federate(RequestHead head, byte[] document) {
    if (federationStatus != 200) {
      throw new Refusal(federationStatus, "Injected", "Injected fault");
    }
    JsonNode asked =
        OciJson.parse(
            document,
            "certificate",
            "intermediateCertificates",
            "publicKey",
            "purpose",
            "fingerprintAlgorithm");
    byte[] current = leaf;
    String fingerprint =
        HexFormat.ofDelimiter(":")
            .withUpperCase()
            .formatHex(Hashes.digest("SHA-256").digest(current));
    OciSignature.require(
        OciSignature.keyId(head).equals(OciUser.TENANCY + "/fed-x509-sha256/" + fingerprint)
            && asked.path("fingerprintAlgorithm").asText().equals("SHA256")
            && asked.path("certificate").asText().equals(Hashes.base64(current))
            && asked
                .path("intermediateCertificates")
                .path(0)
                .asText()
                .equals(Hashes.base64(intermediate)));
    OciSignature.verify(head, document, instance.getPublic(), identities.now());
    try {
      byte[] sessionKey = Hashes.fromBase64(asked.path("publicKey").asText());
      String token =
          identities.issueToken(
              KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(sessionKey)),
              lifetime);
      tokens.add(token);
      return OciJson.reply(200, Map.of("token", token));
    } catch (GeneralSecurityException e) {
      throw OciJson.invalid("The public key is not valid");
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
