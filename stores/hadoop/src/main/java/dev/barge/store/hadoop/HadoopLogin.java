package dev.barge.store.hadoop;

import dev.barge.store.Delegation;
import dev.barge.store.ResourceBudget;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.StandardSocketFactory;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Who one side of a job is to Hadoop: a plain name, a Kerberos principal or the holder of
 * delegation tokens. Each side has a user of its own, since Hadoop keeps in it what it learns of a
 * cluster, under the nameservice's name.
 */
public final class HadoopLogin implements AutoCloseable {
  public static final String CONTEXT = "dfs.client.context";

  private static final String AUTHENTICATION = "hadoop.security.authentication";
  private static final String FALLBACK = "ipc.client.fallback-to-simple-auth-allowed";
  private static final String SOCKETS = "hadoop.rpc.socket.factory.class.default";
  private static final String TRANSFER_PROTECTION = "dfs.data.transfer.protection";
  private static final String NAME_RULES = "hadoop.security.auth_to_local";
  private static final String USER_NAME = "HADOOP_USER_NAME";

  /** Whether it was this class, and not a program around it, that turned security on. */
  private static boolean securedHere;

  private final UserGroupInformation user;
  private final List<CredentialRenewer> renewals;
  private final boolean secured;

  /** Where delegations arrive. Null for a login of this process's own. */
  private final @Nullable Settings delegationSource;

  private volatile List<Delegation> accepted = List.of();
  private Runnable stopAccepting = () -> {};

  private HadoopLogin(
      UserGroupInformation user,
      boolean secured,
      List<CredentialRenewer> renewals,
      @Nullable Settings delegationSource) {
    this.user = user;
    this.secured = secured;
    this.renewals = renewals;
    this.delegationSource = delegationSource;
  }

  /**
   * Logs in, and completes the configuration's security settings, so call it before making a client
   * from that. Tickets and tokens are kept fresh until {@link #close}.
   */
  public static synchronized HadoopLogin logIn(Configuration configuration, Settings settings)
      throws StoreException {
    try {
      HadoopLogin login =
          settings.delegations().isEmpty()
              ? own(configuration, settings)
              : delegated(configuration, settings);
      // Clients of one context share a session with the key server, and so its user's rights.
      configuration.set(CONTEXT, configuration.get(CONTEXT, "barge") + "-" + login.user);
      return login;
    } catch (IOException | RuntimeException e) {
      throw HadoopErrors.translate("the Hadoop login", e);
    }
  }

  private static HadoopLogin own(Configuration configuration, Settings settings)
      throws IOException {
    boolean secured = isSecured(configuration, settings);
    if (!secured && KerberosLogin.isAskedFor(configuration)) {
      settings
          .used()
          .note(
              "the principal and keytab are not used, since %s is not kerberos"
                  .formatted(AUTHENTICATION));
    }
    configure(configuration, settings, secured);
    return secured ? secured(configuration, settings) : simple(configuration, settings);
  }

  /** The principal, the keytab and this machine's user are all beside the point here. */
  private static HadoopLogin delegated(Configuration configuration, Settings settings)
      throws IOException {
    DelegatedUser delegate = DelegatedUser.decode(settings.delegations().get(0));
    configuration.set(AUTHENTICATION, "simple");
    configure(configuration, settings, delegate.secured());
    boolean first = !UserGroupInformation.isInitialized();
    if (delegate.secured() && (first || !UserGroupInformation.isSecurityEnabled())) {
      securedHere = true;
      setUpProcess("token", configuration);
    } else if (first) {
      setUpProcess("simple", configuration);
    }
    UserGroupInformation user = delegate.user();
    // Hadoop's own login would ask the system, which may not know a container's user.
    if (first && ProcessLogin.ofHost() == null) {
      ProcessLogin.set(user);
    }
    HadoopLogin login = new HadoopLogin(user, delegate.secured(), List.of(), settings);
    // An open stream calls the NameNode from threads of its own, which never pass through run().
    login.stopAccepting =
        settings.onDelegation(
            () -> {
              try {
                login.acceptDelegations(settings);
              } catch (StoreException damaged) {
                // The next call meets it, and reports it.
              }
            });
    return login;
  }

  /** Site files that are silent mean no Kerberos. With no site files, a principal asks for it. */
  private static boolean isSecured(Configuration configuration, Settings settings)
      throws StoreException {
    String method = HadoopSite.traced(AUTHENTICATION, configuration, settings);
    HadoopSite.traced(Settings.PRINCIPAL, configuration, settings);
    HadoopSite.traced(Settings.KEYTAB, configuration, settings);
    return switch (method.toLowerCase(Locale.ROOT)) {
      case "kerberos" -> true;
      case "simple" -> false;
      case "" -> settings.siteDirectory() == null && KerberosLogin.isAskedFor(configuration);
      default -> throw StoreException.mustBe(AUTHENTICATION, "simple or kerberos", method);
    };
  }

  private static void configure(Configuration configuration, Settings settings, boolean secured) {
    if (secured) {
      configuration.set(AUTHENTICATION, "kerberos");
      // As in hdfs-default.xml, which the client's jars lack.
      configuration.setIfUnset("dfs.namenode.kerberos.principal.pattern", "*");
      // Hadoop would sleep for seconds between tries that cannot succeed.
      configuration.setIfUnset("ipc.client.connect.max.retries.on.sasl", "0");
      if (settings.siteDirectory() == null) {
        String whatTheServerWants = "authentication,integrity,privacy";
        configuration.setIfUnset("hadoop.rpc.protection", whatTheServerWants);
        configuration.setIfUnset(TRANSFER_PROTECTION, whatTheServerWants);
      }
    } else {
      // The other side may turn security on, which Hadoop does for the whole process.
      configuration.setBoolean(FALLBACK, true);
      configuration.unset(TRANSFER_PROTECTION);
    }
    String standard = StandardSocketFactory.class.getName();
    if (configuration.getBoolean(FALLBACK, false)
        && configuration.getTrimmed(SOCKETS, standard).equals(standard)) {
      configuration.set(SOCKETS, FallbackSockets.class.getName());
    }
  }

  private static HadoopLogin simple(Configuration configuration, Settings settings)
      throws IOException {
    if (!UserGroupInformation.isInitialized()) {
      setUpProcess("simple", configuration);
    }
    String system = System.getProperty("user.name");
    String named = settings.environment(USER_NAME);
    named = named != null ? named : System.getProperty(USER_NAME);
    UserGroupInformation host = ProcessLogin.ofHost();
    if (named == null && host != null) {
      return new HadoopLogin(sameNameAs(host, settings), false, List.of(), null);
    }
    String name = Objects.requireNonNullElse(named, system);
    if (name.equals("?")) {
      throw StoreException.denied(USER_NAME, "must be set, since this process's user has no name.");
    }
    UserGroupInformation user = UserGroupInformation.createRemoteUser(name);
    // Hadoop wants the system to know the user even when it is named, and a container's may not.
    if (system.equals("?") && host == null && !UserGroupInformation.isSecurityEnabled()) {
      ProcessLogin.set(user);
    }
    return new HadoopLogin(onBehalf(user, settings), false, List.of(), null);
  }

  /** Without Kerberos a name is all there is to lend, so the side can still have its own user. */
  private static UserGroupInformation sameNameAs(UserGroupInformation host, Settings settings) {
    UserGroupInformation real = host.getRealUser();
    return real == null
        ? onBehalf(UserGroupInformation.createRemoteUser(host.getShortUserName()), settings)
        : UserGroupInformation.createProxyUser(
            host.getShortUserName(),
            UserGroupInformation.createRemoteUser(real.getShortUserName()));
  }

  private static HadoopLogin secured(Configuration configuration, Settings settings)
      throws IOException {
    boolean hosted =
        !securedHere
            && UserGroupInformation.isInitialized()
            && UserGroupInformation.isSecurityEnabled();
    boolean named = KerberosLogin.isAskedFor(configuration);
    if (hosted && !named) {
      return new HadoopLogin(UserGroupInformation.getCurrentUser(), true, List.of(), null);
    }
    securedHere = !hosted;
    // A server prefers a token to a ticket, and a token runs out where a keytab does not.
    TokenFiles tokens = named ? null : TokenFiles.read(configuration, settings);
    KerberosLogin kerberos = null;
    try {
      KerberosConfig.use(settings);
      if (!hosted) {
        setUpProcess("kerberos", configuration);
      }
      kerberos = KerberosLogin.logIn(configuration, settings);
    } catch (StoreException e) {
      if (tokens == null) {
        throw e;
      }
      // Tokens need neither a ticket nor a realm.
      if (!UserGroupInformation.isInitialized() || !UserGroupInformation.isSecurityEnabled()) {
        setUpProcess("token", configuration);
      }
    }
    UserGroupInformation user =
        kerberos != null ? kerberos.user : Objects.requireNonNull(tokens).owner();
    if (tokens != null) {
      tokens.giveTo(user);
    }
    UserGroupInformation acting = kerberos == null ? user : onBehalf(user, settings);
    if (!hosted) {
      // For the threads that file systems start by themselves.
      ProcessLogin.set(acting);
    }
    return new HadoopLogin(
        acting,
        true,
        Stream.<CredentialRenewer.Credential>of(kerberos, tokens)
            .filter(Objects::nonNull)
            .map(CredentialRenewer::start)
            .toList(),
        null);
  }

  private static UserGroupInformation onBehalf(UserGroupInformation user, Settings settings) {
    String other = settings.environment("HADOOP_PROXY_USER");
    return other == null ? user : UserGroupInformation.createProxyUser(other, user);
  }

  /** Site files are kept out of this: they may name classes that only the servers have. */
  private static void setUpProcess(String method, Configuration site) {
    Configuration process = new Configuration(false);
    process.set(AUTHENTICATION, method);
    // It is for the servers to refuse a name that the site's rules do not cover.
    process.set(NAME_RULES, site.getTrimmed(NAME_RULES, "") + "\nRULE:[1:$1]\nRULE:[2:$1]");
    UserGroupInformation.setConfiguration(process);
    if (!site.getBoolean("hadoop.security.token.service.use_ip", true)) {
      SecurityUtil.setConfiguration(site);
    }
  }

  /** Does something as this user, unless the login has expired. */
  public <T> T run(PrivilegedExceptionAction<T> action) throws IOException {
    requireUnexpired();
    if (delegationSource != null && !delegationSource.delegations().equals(accepted)) {
      acceptDelegations(delegationSource);
    }
    try {
      return user.doAs(action);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (OutOfMemoryError e) {
      if (ResourceBudget.shortage(e) == null) {
        throw e;
      }
      // As a failure like any other, it has the work file removed.
      throw new IOException(e);
    }
  }

  private synchronized void acceptDelegations(Settings settings) throws StoreException {
    List<Delegation> latest = settings.delegations();
    for (Delegation delegation : latest) {
      user.addCredentials(DelegatedUser.decode(delegation).tokens());
    }
    accepted = latest;
  }

  String shortName() {
    return user.getShortUserName();
  }

  public boolean isSecured() {
    return secured;
  }

  /** An open connection outlives its ticket, so without this an expiry would strike at random. */
  private void requireUnexpired() throws StoreException {
    StoreException expiry = null;
    for (CredentialRenewer renewal : renewals) {
      expiry = renewal.expiry();
      if (expiry == null) {
        return;
      }
    }
    if (expiry != null) {
      throw expiry;
    }
  }

  @Override
  public String toString() {
    return user.getUserName()
        + ", by "
        + user.getRealAuthenticationMethod().name().toLowerCase(Locale.ROOT)
        + " authentication";
  }

  /** Stops renewing ahead of time. */
  @Override
  public void close() {
    renewals.forEach(CredentialRenewer::stop);
    stopAccepting.run();
  }
}
