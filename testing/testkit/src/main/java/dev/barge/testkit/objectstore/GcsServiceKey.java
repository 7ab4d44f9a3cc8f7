package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A service account's key, in each form that Google hands out. */
public record GcsServiceKey(String email, String id, KeyPair pair) {
  public static GcsServiceKey generate(String name) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return new GcsServiceKey(
          name + "@project.iam.gserviceaccount.com",
          Hashes.hex(Hashes.random(20)),
          generator.generateKeyPair());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public String pem() {
    String lines =
        Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(pair.getPrivate().getEncoded());
    return "-----BEGIN PRIVATE KEY-----\n" + lines + "\n-----END PRIVATE KEY-----\n";
  }

  /** The key file, which sends its user to the fake at this endpoint for tokens. */
  public String json(URI endpoint) {
    return GcsJson.object()
        .put("type", "service_account")
        .put("project_id", "project")
        .put("private_key_id", id)
        .put("private_key", pem())
        .put("client_email", email)
        .put("client_id", "1")
        .put("token_uri", endpoint + GcsTokenService.TOKEN_PATH)
        .toPrettyString();
  }

  /** Makes a new key in a P12 file. That needs a certificate, which only keytool can sign. */
  public static GcsServiceKey generateP12(String name, Path file)
      throws IOException, InterruptedException, GeneralSecurityException {
    String password = "notasecret";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    // Google's files have the old ciphers.
    command.addAll(List.of("-J-Dkeystore.pkcs12.legacy", "-genkeypair", "-keyalg", "RSA"));
    command.addAll(List.of("-alias", "privatekey", "-dname", "CN=" + name));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", password));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.waitFor() != 0) {
      throw new IOException("keytool failed: " + output);
    }
    KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
    return new GcsServiceKey(
        name + "@project.iam.gserviceaccount.com",
        Hashes.hex(Hashes.random(20)),
        new KeyPair(
            store.getCertificate("privatekey").getPublicKey(),
            (PrivateKey) store.getKey("privatekey", password.toCharArray())));
  }
}
