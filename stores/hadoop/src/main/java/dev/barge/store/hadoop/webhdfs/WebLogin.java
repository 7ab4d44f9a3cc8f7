package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Origin;
import dev.barge.store.Delegation;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.DelegationTokens;
import dev.barge.store.hadoop.HadoopLogin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.PrivilegedExceptionAction;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.KerberosUtil;
import org.apache.hadoop.security.token.Token;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.Oid;
import org.jspecify.annotations.Nullable;

/** Who is asking: a plain name, the holder of a delegation token, or a Kerberos principal. */
final class WebLogin {
  static final String TOKEN = "fs.webhdfs.delegation.token";

  private static final String KERBEROS_MECHANISM = "1.2.840.113554.1.2.2";
  private static final String KERBEROS_NAME = "1.2.840.113554.1.2.2.1";

  /** Null with a token from the settings, which needs no ticket whatever the site files say. */
  private final @Nullable HadoopLogin user;

  private final boolean kerberos;
  private final String name;
  private final @Nullable String onBehalfOf;
  private final WebAddress address;
  private final Settings settings;
  private volatile @Nullable String givenToken;

  /** Those that the token was last chosen from. */
  private volatile List<Delegation> delegations;

  WebLogin(WebAddress address, Configuration configuration, Settings settings) throws IOException {
    this.address = address;
    this.settings = settings;
    this.delegations = settings.delegations();
    Settings.Value set = settings.findCredential(List.of(TOKEN));
    if (set != null) {
      settings.secrets().add(set.text());
      this.user = null;
      this.kerberos = false;
      this.name = "";
      this.onBehalfOf = null;
      this.givenToken = set.text();
      return;
    }
    this.user = HadoopLogin.logIn(configuration, settings);
    this.kerberos = user.isSecured();
    UserGroupInformation acting = user.run(UserGroupInformation::getCurrentUser);
    this.name = Objects.requireNonNullElse(acting.getRealUser(), acting).getUserName();
    this.onBehalfOf = acting.getRealUser() == null ? null : acting.getUserName();
    chooseToken(user);
  }

  private synchronized void chooseToken(HadoopLogin holder) throws IOException {
    List<Delegation> latest = settings.delegations();
    String token = tokenFor(address, holder.run(UserGroupInformation::getCurrentUser));
    if (token != null) {
      settings.secrets().add(token);
    }
    givenToken = token;
    delegations = latest;
  }

  /** Null with a token from the settings, which other processes get with those. */
  @Nullable DelegationTokens delegationTokens(
      Configuration configuration, DelegationTokens.Issuer issuer) {
    return user == null ? null : new DelegationTokens(user, configuration, issuer);
  }

  /** A token is sent only to the service that it was issued for. */
  private static @Nullable String tokenFor(WebAddress address, UserGroupInformation user)
      throws IOException {
    for (Token<?> token : user.getTokens()) {
      String kind = token.getKind().toString();
      if ((kind.endsWith("WEBHDFS delegation") || kind.equals("HDFS_DELEGATION_TOKEN"))
          && isFor(address, token.getService().toString())) {
        return token.encodeToUrlString();
      }
    }
    return null;
  }

  private static boolean isFor(WebAddress address, String service) {
    if (address.nameservice() && service.matches("ha-\\w+:" + Pattern.quote(address.authority()))) {
      return true;
    }
    for (Origin origin : address.origins()) {
      InetAddress ip = new InetSocketAddress(origin.host(), origin.port()).getAddress();
      if (service.equalsIgnoreCase(origin.host() + ":" + origin.port())
          || (ip != null && service.equals(ip.getHostAddress() + ":" + origin.port()))) {
        return true;
      }
    }
    return false;
  }

  void close() {
    if (user != null) {
      user.close();
    }
  }

  @Nullable String givenToken() throws IOException {
    if (user != null && !settings.delegations().equals(delegations)) {
      chooseToken(user);
    }
    return givenToken;
  }

  boolean usesKerberos() {
    return kerberos && givenToken == null;
  }

  /** For a request that has no token. */
  void addNames(Map<String, String> query) {
    if (!kerberos) {
      query.put("user.name", name);
    }
    if (onBehalfOf != null) {
      query.put("doas", onBehalfOf);
    }
  }

  /** The value of {@code Authorization} for one request. */
  String negotiate(Origin server) throws IOException {
    return Objects.requireNonNull(user)
        .run(
            () -> {
              UserGroupInformation acting = UserGroupInformation.getCurrentUser();
              UserGroupInformation real = Objects.requireNonNullElse(acting.getRealUser(), acting);
              real.checkTGTAndReloginFromKeytab();
              return real.doAs((PrivilegedExceptionAction<String>) () -> ticket(server));
            });
  }

  private static String ticket(Origin server) throws IOException {
    String principal = KerberosUtil.getServicePrincipal("HTTP", server.host());
    try {
      GSSManager manager = GSSManager.getInstance();
      GSSContext context =
          manager.createContext(
              manager.createName(principal, new Oid(KERBEROS_NAME)),
              new Oid(KERBEROS_MECHANISM),
              null,
              GSSContext.DEFAULT_LIFETIME);
      try {
        byte[] first = context.initSecContext(new byte[0], 0, 0);
        return "Negotiate " + Base64.getEncoder().encodeToString(first);
      } finally {
        context.dispose();
      }
    } catch (GSSException e) {
      throw StoreException.denied(
          server.toString(),
          ("cannot get a Kerberos ticket for %s: %s. Run kinit, and name the host as its"
                  + " principal does.")
              .formatted(principal, StoreException.summary(e)),
          e);
    }
  }
}
