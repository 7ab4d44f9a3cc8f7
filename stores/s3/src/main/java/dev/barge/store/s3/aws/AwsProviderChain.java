package dev.barge.store.s3.aws;

import dev.barge.http.Origin;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.ProviderKind;
import dev.barge.store.s3.config.BucketSettings;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Looks for a bucket's AWS keys in S3A's settings, and then where the AWS command would.
 *
 * @param region the bucket's
 */
record AwsProviderChain(
    BucketSettings settings, AwsProfile profile, Location location, String region) {
  private static final String PROVIDERS = "aws.credentials.provider";
  private static final String GIVE_KEYS =
      "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, AWS_PROFILE, or fs.s3a.access.key and"
          + " fs.s3a.secret.key; or give ~/.aws/credentials both keys under the profile in use, such as [default].";
  static final String NONE_FOUND = "no AWS credentials found. " + GIVE_KEYS;

  /** What Hadoop lists when the user has chosen nothing. */
  private static final List<ProviderKind> HADOOPS_DEFAULT =
      List.of(
          ProviderKind.SETTINGS,
          ProviderKind.ENVIRONMENT,
          ProviderKind.CONTAINER,
          ProviderKind.MACHINE);

  /** The role that S3A's settings have the keys assume. */
  @Nullable String role() throws StoreException {
    return settings.text("assumed.role.arn");
  }

  /** Null for anonymous access. */
  @Nullable AwsCredentialsProvider find() throws StoreException {
    ProviderKind.refuseRedirection(settings.find(PROVIDERS + ".mapping"));
    String role = role();
    Value providers = chosen(PROVIDERS, HADOOPS_DEFAULT);
    if (providers != null && ProviderKind.listedIn(providers).contains(ProviderKind.ASSUMED_ROLE)) {
      if (role == null) {
        throw ConnectorKeys.refusal(providers, "needs fs.s3a.assumed.role.arn.");
      }
      providers = chosen("assumed.role.credentials.provider", List.of(ProviderKind.SETTINGS));
    }
    AwsCredentialsProvider base = first(providers);
    if (role == null || base == null) {
      return base;
    }
    return awsProviders()
        .assume(
            new AwsProviders.Role(
                role,
                settings.text("assumed.role.session.name"),
                settings.text("assumed.role.external.id"),
                settings.text("assumed.role.policy"),
                /* seconds= */ null),
            base);
  }

  /** A list of providers, unless it is only the usual one. */
  private @Nullable Value chosen(String name, List<ProviderKind> usual) throws StoreException {
    Value providers = settings.find(name);
    return providers == null || ProviderKind.listedIn(providers).equals(usual) ? null : providers;
  }

  private @Nullable AwsCredentialsProvider first(@Nullable Value providers) throws StoreException {
    Location.Login login = location.login();
    if (login != null) {
      return fixed(AccessKeys.of(location.toString(), login.id(), login.secret(), null));
    }
    Value id = setting("access.key", "awsAccessKeyId", "accessKeyId");
    Value named = settings.find(AwsProfile.NAME_KEY, AwsProfile.FILE_KEY);
    List<ProviderKind> kinds;
    if (ProviderKind.overrules(named, providers, settings)
        && ProviderKind.overrules(named, id, settings)) {
      kinds = List.of(ProviderKind.PROFILE, ProviderKind.CONTAINER, ProviderKind.MACHINE);
    } else if (providers == null || ProviderKind.overrules(id, providers, settings)) {
      kinds = List.of(ProviderKind.SETTINGS, ProviderKind.VENDORS_CHAIN);
    } else {
      kinds = ProviderKind.listedIn(providers);
    }
    for (ProviderKind kind : kinds) {
      if (kind == ProviderKind.ANONYMOUS) {
        return null;
      }
      if (kind == ProviderKind.UNKNOWN || kind == ProviderKind.ASSUMED_ROLE) {
        throw ProviderKind.cannotLoad(
            Objects.requireNonNull(providers),
            "Use keys, a profile (with credential_process), an instance role or an assumed role.");
      }
      AwsCredentialsProvider found = kind == ProviderKind.SETTINGS ? inSettings(id) : in(kind);
      // Only the asking tells whether a machine has a role.
      boolean mustAsk = kind == ProviderKind.MACHINE && kind != kinds.get(kinds.size() - 1);
      if (found != null && (!mustAsk || hasKeys(found))) {
        return found;
      }
    }
    throw providers != null
        ? ProviderKind.noneHasKeys(providers)
        : StoreException.denied(location.toString(), NONE_FOUND);
  }

  private static boolean hasKeys(AwsCredentialsProvider source) {
    try {
      source.resolveCredentials();
      return true;
    } catch (SdkException e) {
      return false;
    }
  }

  /** Null if this kind of provider has no keys. */
  private @Nullable AwsCredentialsProvider in(ProviderKind kind) throws StoreException {
    return switch (kind) {
      case ENVIRONMENT -> inEnvironment();
      case SYSTEM_PROPERTIES ->
          System.getProperty("aws.accessKeyId") == null
              ? null
              : from("the JVM's properties", SystemPropertyCredentialsProvider.create());
      case WEB_IDENTITY -> webIdentity();
      case PROFILE -> from(profile.toString(), profileKeys().any());
      case CONTAINER -> from("the container's role", container());
      case MACHINE -> from("the instance's role", machine());
      case VENDORS_CHAIN -> asTheAwsCommand();
      default -> null;
    };
  }

  private @Nullable AwsCredentialsProvider asTheAwsCommand() throws StoreException {
    AwsCredentialsProvider found =
        firstOf(ProviderKind.ENVIRONMENT, ProviderKind.SYSTEM_PROPERTIES);
    if (found == null) {
      found = from(profile.toString(), profileKeys().role());
    }
    if (found == null) {
      found = firstOf(ProviderKind.WEB_IDENTITY, ProviderKind.PROFILE);
    }
    if (found != null) {
      return found;
    }
    settings.refuse("AWS_ACCESS_KEY AWS_CREDENTIAL_FILE", GIVE_KEYS);
    return firstOf(ProviderKind.CONTAINER, ProviderKind.MACHINE);
  }

  private @Nullable AwsCredentialsProvider firstOf(ProviderKind one, ProviderKind other)
      throws StoreException {
    AwsCredentialsProvider found = in(one);
    return found != null ? found : in(other);
  }

  private @Nullable AwsCredentialsProvider from(
      String origin, @Nullable AwsCredentialsProvider found) {
    if (found != null) {
      settings.settings().used().addSecret("credentials", origin);
    }
    return found;
  }

  private @Nullable AwsCredentialsProvider inSettings(@Nullable Value id) throws StoreException {
    Value secret = setting("secret.key", "awsSecretAccessKey", "accessKeySecret");
    if (id == null) {
      return secret == null ? null : fixed(AccessKeys.of(secret.key(), null, secret.text(), null));
    }
    // A token from a weaker source belongs to that source's keys.
    Value token = settings.credential("session.token");
    boolean belongs = token != null && token.origin().compareTo(id.origin()) <= 0;
    return fixed(
        AccessKeys.of(
            id.key(),
            id.text(),
            BucketSettings.textOf(secret),
            belongs ? BucketSettings.textOf(token) : null));
  }

  private @Nullable AwsCredentialsProvider inEnvironment() throws StoreException {
    Settings all = settings.settings();
    String id = all.clientVariable("AWS_ACCESS_KEY_ID");
    return id == null
        ? null
        : fixed(
            AccessKeys.of(
                "AWS_ACCESS_KEY_ID",
                id,
                all.clientVariable("AWS_SECRET_ACCESS_KEY"),
                all.clientVariable("AWS_SECURITY_TOKEN", "AWS_SESSION_TOKEN")));
  }

  private AwsCredentialsProvider fixed(AccessKeys keys) {
    AwsCredentials same = AwsProviders.forSdk(keys.hiddenBy(settings.secrets()));
    return () -> same;
  }

  private @Nullable AwsCredentialsProvider webIdentity() throws StoreException {
    String file = settings.settings().clientVariable("AWS_WEB_IDENTITY_TOKEN_FILE");
    if (file == null) {
      return null;
    }
    String arn = profile.setting("role_arn", "AWS_ROLE_ARN");
    if (arn == null) {
      throw StoreException.invalid("AWS_WEB_IDENTITY_TOKEN_FILE", "needs AWS_ROLE_ARN.");
    }
    return awsProviders()
        .webIdentity(arn, profile.setting("role_session_name", "AWS_ROLE_SESSION_NAME"), file);
  }

  private @Nullable AwsCredentialsProvider container() {
    String address =
        settings
            .settings()
            .clientVariable(
                "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI");
    return address == null ? null : ContainerCredentialsProvider.builder().build();
  }

  private @Nullable AwsCredentialsProvider machine() throws StoreException {
    Origin service = new Ec2Instance(settings.settings(), profile).metadataService();
    return service == null ? null : AwsProviders.machine(service);
  }

  private ProfileCredentials profileKeys() throws StoreException {
    return new ProfileCredentials(profile, awsProviders(), this::in);
  }

  private AwsProviders awsProviders() {
    return new AwsProviders(settings, profile, region);
  }

  private @Nullable Value setting(String s3aName, String oldName, String jindoName)
      throws StoreException {
    List<String> keys = settings.keys(s3aName);
    keys.addAll(List.of("fs.s3." + oldName, "fs.s3n." + oldName, "fs.s3." + jindoName));
    if (!location.scheme().equals("s3a")) {
      // After the bucket's own keys, and before S3A's general one.
      keys.add(1, "fs." + location.scheme() + "." + oldName);
    }
    keys.add(1, "fs.s3.bucket." + settings.bucket() + "." + jindoName);
    return settings.settings().findCredential(keys);
  }
}
