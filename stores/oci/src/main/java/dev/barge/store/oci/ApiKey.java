package dev.barge.store.oci;

import dev.barge.http.Expiring;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** A user's API signing key. */
final class ApiKey implements Credentials.Source {
  private final String tenancy;
  private final String user;
  private final @Nullable String fingerprint;
  private final String file;
  private final @Nullable String passphrase;

  /** The fingerprint follows from the key, so one that is given is only checked. */
  ApiKey(
      String tenancy,
      String user,
      @Nullable String fingerprint,
      String file,
      @Nullable String passphrase)
      throws StoreException {
    this.tenancy = ocid(tenancy, "tenancy");
    this.user = ocid(user, "user");
    this.fingerprint = fingerprint;
    this.file = file;
    this.passphrase = passphrase;
  }

  private static String ocid(String text, String of) throws StoreException {
    if (!text.matches("ocid\\w+[.:][\\w.:-]+")) {
      throw StoreException.invalid(
          "the API key's " + of, "must be an OCID, which starts with \"ocid1." + of + ".\".");
    }
    return text;
  }

  @Override
  public Expiring<Signer> obtain() throws StoreException {
    PemKey pem = PemKey.read(file, passphrase);
    if (fingerprint != null && !fingerprint.equalsIgnoreCase(pem.fingerprint())) {
      throw StoreException.invalid(
          file,
          "has the fingerprint %s, not %s. Correct the fingerprint or the key's path."
              .formatted(pem.fingerprint(), fingerprint));
    }
    Signer signer = new Signer(tenancy + "/" + user + "/" + pem.fingerprint(), pem.key());
    return new Expiring<>(signer, Expiring.NEVER, Expiring.NEVER);
  }

  @Override
  public String cure() {
    return "Check the tenancy and the region, and that the user %s has the API key %s."
        .formatted(user, file);
  }
}
