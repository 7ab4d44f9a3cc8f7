package dev.barge.store.hadoop;

import com.sun.security.auth.module.Krb5LoginModule;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/** Finds krb5.conf. Java takes one for the whole process, and does not know KRB5_CONFIG. */
final class KerberosConfig {
  private static final String PROPERTY = "java.security.krb5.conf";
  private static final String USUAL = "/etc/krb5.conf";
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** The user's file, while Java reads another in its place. */
  private static volatile @Nullable String substituted;

  private KerberosConfig() {}

  /** Has Java use the user's file, and fails unless that gives it a realm. */
  static void use(Settings settings) throws StoreException {
    String named = System.getProperty(PROPERTY, settings.environment("KRB5_CONFIG"));
    if (named != null) {
      String file =
          Stream.of(named.split(":", -1))
              .filter(name -> Files.isRegularFile(Path.of(name)))
              .findFirst()
              .orElse(named);
      requireReadable(file);
      System.setProperty(PROPERTY, file);
    }
    try {
      KerberosPrincipal unused = new KerberosPrincipal("anyone");
    } catch (IllegalArgumentException e) {
      requireReadable(name());
      throw StoreException.invalid(
          name(),
          "gives no Kerberos realm: %s. Check the file, and its default_realm under [libdefaults]."
              .formatted(LoginErrors.deepest(e)),
          e);
    }
  }

  static String name() {
    return Objects.requireNonNullElse(substituted, System.getProperty(PROPERTY, USUAL));
  }

  /** Has Java read another file, and goes back to the user's unless the test then passes. */
  static boolean substituteIf(Path other, BooleanSupplier helps) {
    String own = name();
    substituted = own;
    load(other.toString());
    if (helps.getAsBoolean()) {
      return true;
    }
    load(own);
    substituted = null;
    return false;
  }

  /** Only a login can make Java read the file again. This one then stops, asking nobody. */
  private static void load(String file) {
    System.setProperty(PROPERTY, file);
    Krb5LoginModule login = new Krb5LoginModule();
    login.initialize(
        new Subject(), null, Map.of(), Map.of("refreshKrb5Config", "true", "doNotPrompt", "true"));
    try {
      login.login();
    } catch (LoginException expected) {
      // It has neither a keytab nor a cache.
    }
  }

  private static void requireReadable(String file) throws StoreException {
    byte[] start;
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      start = in.readNBytes(BYTE_ORDER_MARK.length);
    } catch (IOException e) {
      throw StoreException.invalid(
          file,
          "is missing or unreadable, and Kerberos needs it. Set KRB5_CONFIG to the cluster's"
              + " krb5.conf.",
          e);
    }
    if (Arrays.equals(start, BYTE_ORDER_MARK)) {
      throw StoreException.invalid(
          file, "starts with a byte-order mark, which Kerberos cannot read. Save it without one.");
    }
  }
}
