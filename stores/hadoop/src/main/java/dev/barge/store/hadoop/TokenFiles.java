package dev.barge.store.hadoop;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Delegation tokens, as YARN, Oozie or {@code hdfs fetchdt} leave them. Their holder cannot renew
 * them, but the files are read again in case someone has put new ones there.
 */
final class TokenFiles implements CredentialRenewer.Credential {
  private final List<String> files;
  private final Configuration configuration;
  private volatile Contents contents;
  private volatile @Nullable UserGroupInformation holder;

  private record Contents(Credentials tokens, String owner, long endMillis) {}

  private TokenFiles(List<String> files, Configuration configuration) throws StoreException {
    this.files = files;
    this.configuration = configuration;
    this.contents = load(files, configuration);
  }

  /** Null if no file is named. */
  static @Nullable TokenFiles read(Configuration configuration, Settings settings)
      throws StoreException {
    String named =
        configuration.get("hadoop.token.files", settings.environment("HADOOP_TOKEN_FILE_LOCATION"));
    return named == null || named.isBlank()
        ? null
        : new TokenFiles(List.of(named.strip().split("\\s*,\\s*", -1)), configuration);
  }

  private static Contents load(List<String> files, Configuration configuration)
      throws StoreException {
    Credentials all = new Credentials();
    List<AbstractDelegationTokenIdentifier> known = new ArrayList<>();
    for (String file : files) {
      try {
        Credentials tokens = Credentials.readTokenStorageFile(new File(file), configuration);
        for (Token<?> token : tokens.getAllTokens()) {
          if (token.decodeIdentifier() instanceof AbstractDelegationTokenIdentifier identifier) {
            known.add(identifier);
          }
        }
        all.addAll(tokens);
      } catch (IOException | RuntimeException e) {
        throw StoreException.invalid(
            file,
            "is missing, or is not a file of delegation tokens. Check HADOOP_TOKEN_FILE_LOCATION.",
            e);
      }
    }
    // A token that is not renewed ends sooner than it says, and then the server tells.
    return new Contents(
        all,
        known.isEmpty() ? System.getProperty("user.name") : known.get(0).getOwner().toString(),
        known.stream()
            .mapToLong(AbstractDelegationTokenIdentifier::getMaxDate)
            .max()
            .orElse(Long.MAX_VALUE));
  }

  /** A user with the name that the tokens are for. */
  UserGroupInformation owner() {
    return UserGroupInformation.createRemoteUser(contents.owner());
  }

  void giveTo(UserGroupInformation user) {
    holder = user;
    user.addCredentials(contents.tokens());
  }

  @Override
  public long endMillis() {
    return contents.endMillis();
  }

  @Override
  public long maxWaitMillis() {
    return TimeUnit.MINUTES.toMillis(1);
  }

  @Override
  public void renew() {
    UserGroupInformation user = holder;
    try {
      Contents fresh = load(files, configuration);
      if (user != null && fresh.owner().equals(contents.owner())) {
        user.addCredentials(fresh.tokens());
        contents = fresh;
      }
    } catch (StoreException e) {
      // A file may be half written. The tokens in hand serve until the next look.
    }
  }

  @Override
  public StoreException expired(Instant end, @Nullable StoreException whyNotRenewed) {
    return StoreException.expired(
        String.join(",", files),
        "the delegation token expired at " + end + ". " + LoginErrors.RENEW_TOKEN,
        null);
  }
}
