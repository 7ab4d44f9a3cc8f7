package dev.barge.store.hadoop;

import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** The key of an encryption zone could not be used. */
public final class ZoneKeyException extends IOException {
  private static final long serialVersionUID = 1;
  private static final String SETTING = "hadoop.security.key.provider.path";

  private final Kind kind;
  private final String advice;

  /** {@code server} is null if neither the NameNode nor the settings name one. */
  public ZoneKeyException(String key, @Nullable URI server, Exception cause) {
    super(
        "the encryption zone's key \"" + key + "\" cannot be used: " + LoginErrors.deepest(cause),
        cause);
    if (server == null || LoginErrors.says(cause, "No KeyProvider")) {
      kind = Kind.DENIED;
      advice = "Check the key server in " + SETTING + ".";
    } else if (LoginErrors.networkFailure(cause) != null) {
      // Hadoop's own words would not tell: it calls any broken connection a failed handshake.
      kind = Kind.UNAVAILABLE;
      advice = "Check that the key server " + server + " runs, and can be reached.";
    } else if (HadoopErrors.causes(cause).stream().anyMatch(ZoneKeyException::isDistrust)) {
      kind = Kind.DENIED;
      advice = "Check that ssl-client.xml trusts the key server " + server + ".";
    } else if (isRefusal(cause)) {
      kind = Kind.DENIED;
      advice = "Check that this user has DECRYPT_EEK on the key in the key server " + server + ".";
    } else {
      kind = Kind.UNAVAILABLE;
      advice = "Check the key server " + server + ".";
    }
  }

  private static boolean isDistrust(Throwable cause) {
    return cause instanceof SSLException && cause.getCause() instanceof GeneralSecurityException;
  }

  private static boolean isRefusal(Exception cause) {
    return cause instanceof AccessControlException
        || cause instanceof RuntimeException
        || LoginErrors.says(cause, "status:? \\[?40[13]|GSSException");
  }

  StoreException explain(String uri) {
    return new StoreException(kind, uri, getMessage() + ". " + advice, this);
  }
}
