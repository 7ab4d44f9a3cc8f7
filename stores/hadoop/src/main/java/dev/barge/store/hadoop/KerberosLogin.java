package dev.barge.store.hadoop;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.time.Instant;
import java.util.Set;
import javax.security.auth.RefreshFailedException;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.SubjectUtil;
import org.jspecify.annotations.Nullable;

/**
 * A ticket from a keytab or from the ticket cache. Hadoop's own renewal destroys the ticket before
 * it asks for another, so a KDC that is away for a moment would end the job. Here a ticket is given
 * up only for a better one.
 */
final class KerberosLogin implements CredentialRenewer.Credential {
  private static final String FILE_CACHE = "FILE:";

  final UserGroupInformation user;
  private final @Nullable KeytabLogin keytab;
  private final @Nullable String cache;

  /** A copy, since Java destroys the one in use when it expires. */
  private volatile KerberosTicket ticket;

  private KerberosLogin(
      UserGroupInformation user, @Nullable KeytabLogin keytab, @Nullable String cache) {
    this.user = user;
    this.keytab = keytab;
    this.cache = cache;
    this.ticket = copy(ticketOf(user));
  }

  static boolean isAskedFor(Configuration configuration) {
    return !configuration.getTrimmed(Settings.PRINCIPAL, "").isEmpty()
        || !configuration.getTrimmed(Settings.KEYTAB, "").isEmpty();
  }

  static KerberosLogin logIn(Configuration configuration, Settings settings) throws IOException {
    String typed = configuration.getTrimmed(Settings.PRINCIPAL, "");
    // Puts this machine's name in place of _HOST.
    String principal = typed.isEmpty() ? null : SecurityUtil.getServerPrincipal(typed, "");
    String keytab = configuration.getTrimmed(Settings.KEYTAB, "");
    if (keytab.isEmpty()) {
      String cache = cacheFile(settings);
      // Java passes over a ticket whose session key is of a type that it refuses.
      if (holderOfTicket(principal, cache) == null) {
        LegacyEncryption.permitIf(() -> holderOfTicket(principal, cache) != null);
      }
      return new KerberosLogin(fromCache(principal, cache), null, cache);
    }
    if (principal == null) {
      throw StoreException.invalid(
          keytab, "a keytab needs --principal too. klist -k shows the ones that it holds.");
    }
    KeytabLogin login =
        new KeytabLogin(
            principal, keytab, configuration.getTrimmed("hadoop.kerberos.kinit.command", "kinit"));
    return new KerberosLogin(login.logIn(), login, null);
  }

  private static @Nullable String cacheFile(Settings settings) throws StoreException {
    String name = settings.environment("KRB5CCNAME");
    if (name == null || !name.matches("[A-Z]+:.*")) {
      return name;
    }
    if (!name.startsWith(FILE_CACHE)) {
      throw StoreException.invalid(
          "KRB5CCNAME",
          "is %s, but Java reads tickets only from a file. Set it to FILE:PATH and run kinit again."
              .formatted(name));
    }
    return name.substring(FILE_CACHE.length());
  }

  private static UserGroupInformation fromCache(@Nullable String principal, @Nullable String cache)
      throws StoreException {
    UserGroupInformation user = holderOfTicket(principal, cache);
    if (user != null) {
      return user;
    }
    String whose = principal == null ? "" : " for " + principal;
    if (cache == null) {
      throw StoreException.denied(
          "Kerberos",
          "there is no unexpired ticket"
              + whose
              + " in /tmp/krb5cc_UID. Run kinit, or give --principal and --keytab. If klist shows"
              + " a ticket elsewhere, set KRB5CCNAME to FILE:PATH and run kinit again.");
    }
    throw StoreException.denied(
        cache,
        (Files.exists(Path.of(cache))
                ? "holds no Kerberos ticket" + whose + ", or only one that has expired."
                : "there is no Kerberos ticket, since this ticket cache does not exist.")
            + " Run kinit, or give --principal and --keytab.");
  }

  private static @Nullable UserGroupInformation holderOfTicket(
      @Nullable String principal, @Nullable String cache) {
    try {
      UserGroupInformation user = UserGroupInformation.getUGIFromTicketCache(cache, principal);
      return user.hasKerberosCredentials() ? user : null;
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public long endMillis() {
    return endOf(ticket);
  }

  private static long endOf(KerberosTicket ticket) {
    return ticket.getEndTime().toInstant().toEpochMilli();
  }

  @Override
  public void renew() throws StoreException {
    if (keytab != null) {
      adoptIfLonger(ticketOf(keytab.logIn()));
    } else if (!renewFromCache() && ticket.isRenewable() && ticket.isCurrent()) {
      KerberosTicket renewed = copy(ticket);
      try {
        renewed.refresh();
        adoptIfLonger(renewed);
      } catch (RefreshFailedException e) {
        // The KDC may answer next time, or someone may run kinit before then.
      }
    }
  }

  /** Someone may have run kinit meanwhile. */
  private boolean renewFromCache() {
    try {
      return adoptIfLonger(ticketOf(fromCache(user.getUserName(), cache)));
    } catch (StoreException e) {
      return false;
    }
  }

  private boolean adoptIfLonger(KerberosTicket other) {
    if (endOf(other) <= endMillis()) {
      return false;
    }
    KerberosTicket kept = copy(other);
    Set<Object> held = subjectOf(user).getPrivateCredentials();
    synchronized (held) {
      held.removeIf(KerberosTicket.class::isInstance);
      held.add(other);
    }
    ticket = kept;
    return true;
  }

  @Override
  public StoreException expired(Instant end, @Nullable StoreException whyNotRenewed) {
    return StoreException.expired(
        user.getUserName(),
        "the Kerberos ticket expired at "
            + end
            + (whyNotRenewed == null
                ? ". " + LoginErrors.RENEW_TICKET
                : ", and there is no new one: " + whyNotRenewed.reason()),
        whyNotRenewed);
  }

  private static Subject subjectOf(UserGroupInformation user) {
    return user.doAs((PrivilegedAction<Subject>) SubjectUtil::current);
  }

  /** Straight after a login, the ticket-granting ticket is the only one. */
  private static KerberosTicket ticketOf(UserGroupInformation user) {
    return subjectOf(user).getPrivateCredentials(KerberosTicket.class).iterator().next();
  }

  private static KerberosTicket copy(KerberosTicket ticket) {
    return new KerberosTicket(
        ticket.getEncoded(),
        ticket.getClient(),
        ticket.getServer(),
        ticket.getSessionKey().getEncoded(),
        ticket.getSessionKeyType(),
        ticket.getFlags(),
        ticket.getAuthTime(),
        ticket.getStartTime(),
        ticket.getEndTime(),
        ticket.getRenewTill(),
        ticket.getClientAddresses());
  }
}
