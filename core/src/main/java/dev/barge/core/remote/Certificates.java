package dev.barge.core.remote;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.stream.Stream;

/**
 * Makes and reads a job's certificate. A program gets Bouncy Castle with {@code barge-engines}. The
 * distribution has it below {@code lib}, off the class path, whose jars all open at every start.
 */
final class Certificates {
  private static final String LIBRARY_CLASS = "/org/bouncycastle/asn1/x509/TBSCertificate.class";
  private static final String LIBRARY_JAR = "bcprov-jdk18on.jar";

  private Certificates() {}

  static Certificate selfSigned(KeyPair keys) throws GeneralSecurityException, IOException {
    if (Certificates.class.getResource(LIBRARY_CLASS) != null) {
      return read(SelfSigned.encode(keys));
    }
    try (URLClassLoader loader = new URLClassLoader(jars(), ClassLoader.getPlatformClassLoader())) {
      Class<?> maker = loader.loadClass(Certificates.class.getPackageName() + ".SelfSigned");
      return read((byte[]) maker.getMethod("encode", KeyPair.class).invoke(null, keys));
    } catch (ReflectiveOperationException | URISyntaxException e) {
      throw new GeneralSecurityException(e);
    }
  }

  private static URL[] jars() throws IOException, URISyntaxException {
    Path own = Build.location();
    try (Stream<Path> files = Files.walk(own.getParent(), FileVisitOption.FOLLOW_LINKS)) {
      Path library =
          files
              .filter(file -> file.endsWith(LIBRARY_JAR))
              .findAny()
              .orElseThrow(() -> new NoSuchFileException(LIBRARY_JAR));
      return new URL[] {own.toUri().toURL(), library.toUri().toURL()};
    }
  }

  static Certificate read(byte[] encoded) throws GeneralSecurityException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(encoded));
  }
}
