package dev.barge.store.oci;

import dev.barge.http.Expiring;
import dev.barge.store.Secrets;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The files that "oci session authenticate" leaves, and "oci session refresh" replaces. */
final class SessionFiles implements Credentials.Source {
  private final String tokenFile;
  private final String keyFile;
  private final @Nullable String passphrase;
  private final Secrets secrets;

  SessionFiles(String tokenFile, String keyFile, @Nullable String passphrase, Secrets secrets) {
    this.tokenFile = tokenFile;
    this.keyFile = keyFile;
    this.passphrase = passphrase;
    this.secrets = secrets;
  }

  @Override
  public Expiring<Signer> obtain() throws StoreException {
    String text = SmallFile.text(tokenFile, "the session's token").strip();
    SecurityToken token;
    try {
      token = new SecurityToken(text, secrets);
    } catch (IOException e) {
      throw StoreException.invalid(tokenFile, "is not a session's token. " + cure());
    }
    return new Expiring<>(
        token.signer(PemKey.read(keyFile, passphrase).key()),
        Expiring.NEVER,
        token.expiresAtMillis);
  }

  @Override
  public String cure() {
    return "Run \"oci session authenticate\", and run again.";
  }
}
