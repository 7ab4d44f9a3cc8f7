package dev.barge.store.hadoop;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.security.auth.kerberos.KerberosKey;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Gets a ticket with a keytab.
 *
 * @param kinit the program that does it where Java cannot
 */
record KeytabLogin(String principal, String keytab, String kinit) {
  private static final long KINIT_SECONDS = 60;

  UserGroupInformation logIn() throws StoreException {
    Path file = Path.of(keytab);
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw StoreException.invalid(
          keytab, "the keytab is missing or unreadable. Check its path and permissions.");
    }
    if (usableKeys().isEmpty() && !LegacyEncryption.permitIf(this::hasLegacyKey)) {
      throw StoreException.invalid(
          keytab,
          "holds no key for %s that Java can use. klist -ke shows what a keytab holds. %s"
              .formatted(name(), "Keys other than AES need " + LoginErrors.weakCryptoSetting()));
    }
    try {
      return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab);
    } catch (IOException e) {
      if (LoginErrors.meansOnlyWeakTypesListed(e)
          && LegacyEncryption.permitIf(this::hasLegacyKey)) {
        return logIn();
      }
      if (LoginErrors.meansNoCommonType(e)
          && usableKeys().stream().allMatch(LegacyEncryption::isUsedBy)) {
        return throughKinit(e);
      }
      throw LoginErrors.ofKeytab(name().getName(), keytab, e);
    }
  }

  private KerberosPrincipal name() {
    return new KerberosPrincipal(principal);
  }

  private List<KerberosKey> usableKeys() {
    return List.of(KeyTab.getUnboundInstance(Path.of(keytab).toFile()).getKeys(name()));
  }

  private boolean hasLegacyKey() {
    return usableKeys().stream().anyMatch(LegacyEncryption::isUsedBy);
  }

  /**
   * Java asks only for session keys of the keytab's own types, which a KDC may refuse although it
   * takes the keytab. kinit asks for AES too.
   */
  private UserGroupInformation throughKinit(IOException refusal) throws StoreException {
    try {
      Path directory = Files.createTempDirectory("barge-krb5-");
      Path cache = directory.resolve("ticket");
      try {
        runKinit(cache);
        return UserGroupInformation.getUGIFromTicketCache(cache.toString(), principal);
      } finally {
        Files.deleteIfExists(cache);
        Files.delete(directory);
      }
    } catch (IOException e) {
      throw StoreException.denied(
          keytab,
          ("holds only RC4 or 3DES keys for %s. Java cannot log in with them (%s), nor can kinit"
                  + " (%s). Get a keytab with AES keys; or see that kinit is installed, and that"
                  + " permitted_enctypes in %s allows these.")
              .formatted(
                  name(),
                  LoginErrors.deepest(refusal),
                  StoreException.summary(e),
                  KerberosConfig.name()),
          refusal);
    }
  }

  private void runKinit(Path cache) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(kinit, "-k", "-t", keytab, "-c", "FILE:" + cache, "--", principal);
    command.environment().put("KRB5_CONFIG", KerberosConfig.name());
    Process process = command.redirectErrorStream(true).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(KINIT_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException("it did not end");
      }
      if (process.exitValue() != 0) {
        throw new IOException(
            new String(process.getInputStream().readAllBytes(), Charset.defaultCharset()).strip());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    } finally {
      process.destroyForcibly();
    }
  }
}
