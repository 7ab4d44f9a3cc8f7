package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway self-signed certificate for 127.0.0.1, in the files that MinIO looks for. */
public final class LoopbackCertificate {
  public static final String STORE_PASSWORD = "changeit";
  private static final String ALIAS = "loopback";

  private final Path dir;
  private final TrustManager[] trustManagers;

  private LoopbackCertificate(Path dir, TrustManager[] trustManagers) {
    this.dir = dir;
    this.trustManagers = trustManagers;
  }

  public static LoopbackCertificate create(Path dir) throws IOException {
    Files.createDirectories(dir);
    char[] password = STORE_PASSWORD.toCharArray();
    try {
      KeyStore keys = KeyStore.getInstance(generateKeyStore(dir).toFile(), password);
      Certificate certificate = keys.getCertificate(ALIAS);
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      trusted.setCertificateEntry(ALIAS, certificate);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(trusted);

      LoopbackCertificate created = new LoopbackCertificate(dir, trust.getTrustManagers());
      writePem(created.pemFile(), "CERTIFICATE", certificate.getEncoded());
      writePem(
          dir.resolve("private.key"), "PRIVATE KEY", keys.getKey(ALIAS, password).getEncoded());
      try (OutputStream out = Files.newOutputStream(created.trustStore())) {
        trusted.store(out, password);
      }
      return created;
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot make a certificate in " + dir, e);
    }
  }

  /** For {@code AWS_CA_BUNDLE} and the like. */
  public Path pemFile() {
    return dir.resolve("public.crt");
  }

  /** For {@code javax.net.ssl.trustStore}, with {@link #STORE_PASSWORD}. */
  public Path trustStore() {
    return dir.resolve("trust.p12");
  }

  public TrustManager[] trustManagers() {
    return trustManagers.clone();
  }

  /** The JDK has no public API that signs a certificate, but it always has keytool. */
  private static Path generateKeyStore(Path dir) throws IOException {
    Path store = dir.resolve("keys.p12");
    Path log = dir.resolve("keytool.log");
    Files.deleteIfExists(store);
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                ALIAS,
                "-keyalg",
                "EC",
                "-groupname",
                "secp256r1",
                "-dname",
                "CN=127.0.0.1",
                "-ext",
                "san=ip:127.0.0.1,dns:localhost",
                "-ext",
                "bc:c",
                "-startdate",
                "-1d",
                "-validity",
                "30",
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      if (!keytool.waitFor(1, TimeUnit.MINUTES) || keytool.exitValue() != 0) {
        throw new IOException("keytool failed: " + Files.readString(log));
      }
      return store;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while waiting for keytool", e);
    } finally {
      keytool.destroyForcibly();
    }
  }

  private static void writePem(Path file, String label, byte[] der) throws IOException {
    String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
    Files.writeString(
        file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label));
  }
}
