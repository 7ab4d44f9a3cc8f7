package dev.barge.store.hadoop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.barge.store.TempFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BooleanSupplier;
import javax.security.auth.kerberos.KerberosKey;

/**
 * RC4 and 3DES, which kinit and older clusters take. Java refuses them unless krb5.conf says
 * otherwise, so a login that has nothing better gets a copy of that file which does.
 */
final class LegacyEncryption {
  private static final int DES3 = 16;
  private static final int RC4 = 23;

  /** The first value of a name counts. So this overrides the user's, which kinit applies to DES. */
  private static final String BEFORE = "[libdefaults]\nallow_weak_crypto = true\n";

  /** Keeps DES out, unless the user's file has a list of its own. */
  private static final String AFTER =
      "\n[libdefaults]\npermitted_enctypes = aes256-cts aes128-cts aes256-sha2 aes128-sha2"
          + " des3-cbc-sha1 rc4-hmac\n";

  private static boolean permitted;

  private LegacyEncryption() {}

  static boolean isUsedBy(KerberosKey key) {
    return Set.of(DES3, RC4).contains(key.getKeyType());
  }

  /** Permits them for the rest of the process, but only if the test passes once they are. */
  static synchronized boolean permitIf(BooleanSupplier helps) {
    if (permitted) {
      return false;
    }
    try {
      String own = Files.readString(Path.of(KerberosConfig.name()), ISO_8859_1);
      TempFile copy = TempFile.create("cannot keep a copy of krb5.conf here");
      copy.path().toFile().deleteOnExit();
      // Includes must stay ahead of the first section.
      Files.writeString(
          copy.path(), own.replaceFirst("(?m)^(?=\\s*\\[)", BEFORE) + AFTER, ISO_8859_1);
      permitted = KerberosConfig.substituteIf(copy.path(), helps);
      if (!permitted) {
        copy.close();
      }
    } catch (IOException e) {
      // The login fails as it would have, and its message names the setting.
    }
    return permitted;
  }
}
