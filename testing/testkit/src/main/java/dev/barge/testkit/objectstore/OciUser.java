package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A user of a fake OCI, with an API key. */
public record OciUser(String id, KeyPair keys) {
  public static final String TENANCY = "ocid1.tenancy.oc1..faketenancy";

  private static final Map<String, OciUser> BY_NAME = new ConcurrentHashMap<>();

  /** The key is generated once for each name, since that is slow. */
  public static OciUser named(String name) {
    return BY_NAME.computeIfAbsent(
        name, unused -> new OciUser("ocid1.user.oc1.." + name, newKeys()));
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  public String fingerprint() {
    return HexFormat.ofDelimiter(":").formatHex(Hashes.md5(keys.getPublic().getEncoded()));
  }

  public String keyId() {
    return TENANCY + "/" + id + "/" + fingerprint();
  }

  /** What {@link Accounts#deny} knows the user by. */
  public AccessKey account() {
    return new AccessKey(keyId(), "", "");
  }

  /** The private key as the console hands it out, with a label after it. */
  public String pem() {
    return pem("PRIVATE KEY", keys.getPrivate().getEncoded()) + "OCI_API_KEY";
  }

  static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label);
  }

  /** Saves the key in a directory, and returns the settings for it and the server. */
  public Map<String, String> settings(URI endpoint, Path directory) throws IOException {
    return Map.of(
        "fs.oci.client.hostname", endpoint.toString(),
        "fs.oci.client.auth.tenantId", TENANCY,
        "fs.oci.client.auth.userId", id,
        "fs.oci.client.auth.fingerprint", fingerprint(),
        "fs.oci.client.auth.pemfilepath",
            Files.writeString(directory.resolve(id + ".pem"), pem()).toString());
  }
}
