package dev.barge.store.hadoop;

import dev.barge.store.Delegation;
import dev.barge.store.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.jspecify.annotations.Nullable;

/** Gets one store's delegation tokens for other processes, and cancels them when it is closed. */
public final class DelegationTokens implements AutoCloseable {
  /** A name does not lapse. */
  private static final Duration LONGEST_REFRESH = Duration.ofDays(1);

  /** Someone else replaces the tokens that we were given, and we cannot tell when. */
  private static final Duration BORROWED_REFRESH = Duration.ofMinutes(1);

  /** When a server that gave no token is asked again. */
  private static final Duration INCOMPLETE_REFRESH = Duration.ofMinutes(1);

  /** For a server that will not tell. Hadoop's default is a day. */
  private static final Duration ASSUMED_LIFE = Duration.ofHours(1);

  /** So a refresh can fail for twice as long as was waited for it. */
  private static final int REFRESHES_IN_LIFE = 3;

  private static final long LOGOUT_MILLIS = 2000;

  private final HadoopLogin login;
  private final Configuration configuration;
  private final Issuer issuer;
  private final Queue<Token<?>> issued = new ConcurrentLinkedQueue<>();

  /** A store's servers. Each method is called as the user. */
  public interface Issuer {
    /** Adds a token, under its service's name, for each service that has none there. */
    void addTokens(String renewer, Credentials tokens) throws IOException;

    /** Returns when the token lapses, by the server's clock. */
    default long renew(Token<?> token, Configuration configuration)
        throws IOException, InterruptedException {
      return token.renew(configuration);
    }

    default void cancel(Token<?> token, Configuration configuration)
        throws IOException, InterruptedException {
      token.cancel(configuration);
    }
  }

  public DelegationTokens(HadoopLogin login, Configuration configuration, Issuer issuer) {
    this.login = login;
    this.configuration = configuration;
    this.issuer = issuer;
  }

  public Delegation delegate(String store) throws IOException {
    return login.run(
        () -> {
          UserGroupInformation user = UserGroupInformation.getCurrentUser();
          Credentials tokens = login.isSecured() ? borrowed(user) : new Credentials();
          Duration refresh = tokens.numberOfTokens() > 0 ? BORROWED_REFRESH : LONGEST_REFRESH;
          // Servers issue tokens only to the holder of a ticket.
          if (login.isSecured()
              && Objects.requireNonNullElse(user.getRealUser(), user).hasKerberosCredentials()) {
            List<Token<?>> fresh = new ArrayList<>();
            try {
              addFresh(user, tokens, fresh);
            } catch (IOException e) {
              // One server that is down, such as a key server, must not hold up the others' files.
              if (fresh.isEmpty()) {
                throw e;
              }
              refresh = INCOMPLETE_REFRESH;
            }
            for (Token<?> token : fresh) {
              Duration share = life(token).dividedBy(REFRESHES_IN_LIFE);
              refresh = share.compareTo(refresh) < 0 ? share : refresh;
            }
          }
          return new Delegation(
              store, DelegatedUser.of(user, login.isSecured(), tokens).encode(), refresh);
        });
  }

  /** A container's user also holds tokens that are for that container alone. */
  private static Credentials borrowed(UserGroupInformation user) {
    Credentials tokens = new Credentials();
    for (Token<?> token : user.getCredentials().getAllTokens()) {
      if (identifier(token) != null) {
        tokens.addToken(token.getService(), token);
      }
    }
    return tokens;
  }

  private void addFresh(UserGroupInformation user, Credentials tokens, List<Token<?>> fresh)
      throws IOException {
    List<Token<?>> before = new ArrayList<>(tokens.getAllTokens());
    try {
      issuer.addTokens(user.getUserName(), tokens);
    } finally {
      tokens.getAllTokens().stream().filter(token -> !before.contains(token)).forEach(fresh::add);
      issued.addAll(fresh);
    }
  }

  /** A token states only its longest life. Renewing it is the one way to learn the real one. */
  private Duration life(Token<?> token) throws InterruptedException {
    AbstractDelegationTokenIdentifier identifier = identifier(token);
    if (identifier == null) {
      return ASSUMED_LIFE;
    }
    long start = identifier.getIssueDate();
    long end;
    try {
      end = issuer.renew(token, configuration);
    } catch (IOException | RuntimeException e) {
      end = start + ASSUMED_LIFE.toMillis();
    }
    return Duration.ofMillis(Math.min(end, identifier.getMaxDate()) - start);
  }

  private static @Nullable AbstractDelegationTokenIdentifier identifier(Token<?> token) {
    try {
      return token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier known
          ? known
          : null;
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }

  /** Call it while the login is still open. */
  @Override
  public void close() {
    if (!issued.isEmpty()) {
      cancelBriefly(this::cancelAll);
    }
  }

  private void cancelAll() {
    for (Token<?> token : issued) {
      try {
        login.run(
            () -> {
              issuer.cancel(token, configuration);
              return true;
            });
      } catch (IOException | RuntimeException ignored) {
        // It lapses by itself.
      }
    }
  }

  /** Nothing watches these calls, and a silent server must not hold up the end of the job. */
  public static void cancelBriefly(Runnable calls) {
    Thread thread = Threads.start("logout", calls);
    Threads.tryToBlock(() -> thread.join(LOGOUT_MILLIS));
    thread.interrupt();
  }
}
