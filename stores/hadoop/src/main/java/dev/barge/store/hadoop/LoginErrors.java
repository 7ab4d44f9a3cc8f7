package dev.barge.store.hadoop;

import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Pattern;
import javax.security.sasl.SaslException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.token.SecretManager;
import org.jspecify.annotations.Nullable;

/** Words for what Kerberos and SASL report. Their codes reach us only as text. */
final class LoginErrors {
  static final String RENEW_TICKET =
      "Run kinit and then the same command. With --principal and --keytab, a job outlasts tickets.";
  static final String RENEW_TOKEN =
      "Fetch a new one and run the same command. With --principal and --keytab, none is needed.";

  private LoginErrors() {}

  static StoreException ofKeytab(String principal, String keytab, IOException error) {
    StoreException general = ofKdc(principal, error);
    if (general != null) {
      return general;
    }
    Kind kind = Kind.DENIED;
    String reason;
    if (says(error, "Client not found")) {
      reason = "the KDC does not know this principal. Check its name and realm.";
    } else if (says(error, "Checksum failed|Integrity check|Pre-authentication information")) {
      reason =
          "the KDC refused the key in %s. The keytab is out of date or for another realm; get a new one."
              .formatted(keytab);
    } else {
      kind = says(error, "revoked|Password has expired") ? Kind.DENIED : Kind.UNAVAILABLE;
      reason = "the login with " + keytab + " failed: " + deepest(error) + ".";
    }
    return new StoreException(kind, principal, reason, error);
  }

  /** Null unless the cause is that a server did not accept the login. */
  static @Nullable StoreException ofConnection(String uri, Throwable cause, Exception error) {
    if (cause instanceof SecretManager.InvalidToken && !says(cause, "(?i)block token")) {
      return StoreException.expired(
          uri, "the delegation token has expired or was cancelled. " + RENEW_TOKEN, error);
    }
    String reason = null;
    if (cause instanceof AccessControlException) {
      reason = mismatch(cause);
    } else if (cause instanceof SaslException) {
      StoreException general = ofKdc(uri, cause);
      if (general != null) {
        return general;
      }
      if (says(cause, "Failed to find any Kerberos tgt|Ticket expired")) {
        // The next try starts with the login, which gets a new ticket or stops the job.
        return StoreException.unavailable(
            uri, "the Kerberos ticket has expired. " + RENEW_TICKET, error);
      }
      reason = handshake(cause);
    }
    return reason == null ? null : StoreException.denied(uri, reason, error);
  }

  private static @Nullable String mismatch(Throwable cause) {
    if (says(cause, "SIMPLE authentication is not enabled|Client cannot authenticate via")) {
      return "the cluster wants a Kerberos login, or a delegation token of its own. Run kinit or"
          + " give --principal and --keytab, and use site files or a setting that say"
          + " hadoop.security.authentication=kerberos.";
    }
    if (says(cause, "fall back to SIMPLE")) {
      return "the cluster has no Kerberos, but the settings demand it. If that is as it should be,"
          + " give hadoop.security.authentication=simple with --src-conf or --dst-conf.";
    }
    return null;
  }

  private static String handshake(Throwable cause) {
    if (says(cause, "No common protection layer")) {
      return "the cluster wants another level of protection. Set hadoop.rpc.protection and"
          + " dfs.data.transfer.protection as its own site files do.";
    }
    if (says(cause, "Server not found|server principal")) {
      return ("the NameNode's principal is not one that can be used: %s. Check"
              + " dfs.namenode.kerberos.principal, and the realms in %s.")
          .formatted(deepest(cause), KerberosConfig.name());
    }
    return "the cluster refused the login: "
        + deepest(cause)
        + ". Check that its clock and this machine's agree, and that it trusts the user's realm.";
  }

  /** What can go wrong in any exchange with a KDC. */
  private static @Nullable StoreException ofKdc(String subject, Throwable error) {
    if (says(error, "Clock skew too great|Ticket not yet valid")) {
      return StoreException.denied(
          subject,
          "Kerberos found too much clock skew between this machine and the KDC. Set the clocks"
              + " right, as with NTP; they may usually differ by 5 minutes.",
          error);
    }
    if (says(error, "Cannot locate KDC|Cannot get kdc|Unable to locate KDC")) {
      return StoreException.invalid(
          subject,
          KerberosConfig.name() + " names no KDC for the realm. Add it under [realms].",
          error);
    }
    if (meansNoCommonType(error)) {
      return StoreException.denied(
          subject,
          "Java and the KDC have no encryption type in common: %s. Give the user and the service AES keys, or set %s"
              .formatted(deepest(error), weakCryptoSetting()),
          error);
    }
    Throwable network = networkFailure(error);
    return network == null
        ? null
        : StoreException.unavailable(
            subject,
            "the KDC cannot be reached: %s. Check the network, and its address in %s."
                .formatted(StoreException.summary(network), KerberosConfig.name()),
            error);
  }

  static String weakCryptoSetting() {
    return "allow_weak_crypto = true under [libdefaults] in " + KerberosConfig.name() + ".";
  }

  static boolean meansNoCommonType(Throwable error) {
    return meansOnlyWeakTypesListed(error)
        || says(error, "no support for encryption type|Do not have keys of types");
  }

  /** Whether krb5.conf lists encryption types, and Java refuses them all. */
  static boolean meansOnlyWeakTypesListed(Throwable error) {
    return says(error, "no supported (?:default )?etypes");
  }

  /** The innermost cause, if that is a failure to reach a server. */
  static @Nullable Throwable networkFailure(Throwable error) {
    List<Throwable> chain = HadoopErrors.causes(error);
    Throwable root = chain.get(chain.size() - 1);
    return root instanceof SocketException
            || root instanceof SocketTimeoutException
            || root instanceof UnknownHostException
        ? root
        : null;
  }

  static boolean says(Throwable error, String regex) {
    Pattern pattern = Pattern.compile(regex);
    return HadoopErrors.causes(error).stream()
        .anyMatch(cause -> pattern.matcher(StoreException.summary(cause)).find());
  }

  /** Below a KDC's answer, Java hangs its own failure to parse that as a ticket. */
  static String deepest(Throwable error) {
    return HadoopErrors.causes(error).stream()
        .map(StoreException::summary)
        .filter(summary -> !summary.contains("Identifier doesn't match"))
        .reduce((outer, inner) -> inner)
        .orElse("")
        .replaceAll("\\w+Exception: ", "");
  }
}
