package dev.barge.store.s3.aws;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.utils.IoUtils;

/** A bucket's AWS keys, which are found anew when they expire. */
final class AwsKeySource implements KeySource {
  private final AwsProviderChain chain;
  private final Location location;
  private final @Nullable String role;
  private volatile @Nullable AwsCredentialsProvider provider;
  private volatile @Nullable AccessKeys latest;

  AwsKeySource(AwsProviderChain chain) throws StoreException {
    this.chain = chain;
    this.location = chain.location();
    this.role = chain.role();
    this.provider = chain.find();
  }

  @Override
  public @Nullable AccessKeys current() throws StoreException {
    AwsCredentialsProvider source = provider;
    if (source == null) {
      return null;
    }
    AwsCredentials found;
    try {
      found = source.resolveCredentials();
    } catch (RuntimeException e) {
      throw unavailable(e);
    }
    AccessKeys keys =
        new AccessKeys(
            found.accessKeyId(),
            found.secretAccessKey(),
            found instanceof AwsSessionCredentials session ? session.sessionToken() : null);
    if (!keys.sameAs(latest)) {
      if (Settings.isQuoted(keys.id())) {
        throw StoreException.invalid(
            location.toString(), "the access key is in quotes. Remove them, and the secret key's.");
      }
      latest = keys.hiddenBy(chain.settings().secrets());
    }
    return keys;
  }

  private StoreException unavailable(RuntimeException error) {
    String cause = StoreException.summary(error);
    String reason =
        latest == null && provider instanceof InstanceProfileCredentialsProvider
            ? AwsProviderChain.NONE_FOUND
            : (role == null ? "cannot get AWS credentials: " : "cannot assume " + role + ": ")
                + cause
                + ".";
    // A source that has worked before, or says that it is busy, is probably down only for a moment.
    boolean passing =
        latest != null
            || (error instanceof SdkServiceException reply
                && (reply.statusCode() >= 500 || reply.isThrottlingException()));
    StoreException.Kind kind =
        passing ? StoreException.Kind.UNAVAILABLE : StoreException.Kind.DENIED;
    return new StoreException(kind, location.toString(), reason, error);
  }

  @Override
  public synchronized boolean renew(AccessKeys expired) throws StoreException {
    if (expired.sameAs(current())) {
      // The old provider stays open, since other threads may be inside it.
      chain.profile().forget();
      provider = chain.find();
    }
    return !expired.sameAs(current());
  }

  @Override
  public @Nullable String user() {
    AccessKeys keys = latest;
    return role != null ? role : keys == null ? null : keys.id();
  }

  @Override
  public void close() {
    if (provider instanceof AutoCloseable closeable) {
      IoUtils.closeQuietlyV2(closeable, null);
    }
  }
}
