package dev.barge.store.s3.aws;

import dev.barge.http.Origin;
import dev.barge.http.Proxy;
import dev.barge.http.TrustedCertificates;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.config.BucketSettings;
import dev.barge.store.s3.config.Partition;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.urlconnection.ProxyConfiguration;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.signin.SigninClient;
import software.amazon.awssdk.services.signin.auth.LoginCredentialsProvider;
import software.amazon.awssdk.services.sso.SsoClient;
import software.amazon.awssdk.services.sso.auth.SsoCredentialsProvider;
import software.amazon.awssdk.services.sso.model.GetRoleCredentialsRequest;
import software.amazon.awssdk.services.ssooidc.SsoOidcClient;
import software.amazon.awssdk.services.ssooidc.SsoOidcTokenProvider;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;

/**
 * Keys from Amazon's services, which the SDK renews before they expire. It gets the job's
 * addresses, proxy and certificates, and is kept from reading the user's files by its own rules.
 *
 * @param region the bucket's
 */
record AwsProviders(BucketSettings settings, AwsProfile profile, String region) {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final String SESSION_NAME = "barge";

  record Role(
      String arn,
      @Nullable String sessionName,
      @Nullable String externalId,
      @Nullable String policy,
      @Nullable Integer seconds) {}

  AwsCredentialsProvider assume(Role role, AwsCredentialsProvider base) throws StoreException {
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(tokenService(base))
        .refreshRequest(
            AssumeRoleRequest.builder()
                .roleArn(role.arn())
                .roleSessionName(Objects.requireNonNullElse(role.sessionName(), SESSION_NAME))
                .externalId(role.externalId())
                .policy(role.policy())
                .durationSeconds(role.seconds())
                .build())
        .build();
  }

  AwsCredentialsProvider webIdentity(String role, @Nullable String sessionName, String tokenFile)
      throws StoreException {
    return StsWebIdentityTokenFileCredentialsProvider.builder()
        .stsClient(tokenService(AnonymousCredentialsProvider.create()))
        .roleArn(role)
        .roleSessionName(Objects.requireNonNullElse(sessionName, SESSION_NAME))
        .webIdentityTokenFile(Path.of(tokenFile).toAbsolutePath())
        .build();
  }

  /** By the token that {@code aws sso login} saved under the session's name or start URL. */
  AwsCredentialsProvider singleSignOn(String session, String home, String account, String role)
      throws StoreException {
    SsoOidcTokenProvider tokens =
        SsoOidcTokenProvider.builder()
            .sessionName(session)
            .ssoOidcClient(anonymous(SsoOidcClient.builder(), "sso_oidc", "oidc.%s", home))
            .build();
    SsoCredentialsProvider.Builder keys = SsoCredentialsProvider.builder();
    return keys.ssoClient(anonymous(SsoClient.builder(), "sso", "portal.sso.%s", home))
        .refreshRequest(
            () ->
                GetRoleCredentialsRequest.builder()
                    .accountId(account)
                    .roleName(role)
                    .accessToken(tokens.resolveToken().token())
                    .build())
        .build();
  }

  /** By the token that {@code aws login} saved. */
  AwsCredentialsProvider console(String session) throws StoreException {
    return LoginCredentialsProvider.builder()
        .loginSession(session)
        .tokenCacheLocation(profile.path("AWS_LOGIN_CACHE_DIRECTORY", "login/cache"))
        .signinClient(anonymous(SigninClient.builder(), "signin", "%s.signin", region))
        .build();
  }

  static AwsCredentialsProvider machine(Origin metadataService) {
    return InstanceProfileCredentialsProvider.builder()
        .endpoint(metadataService.toString())
        .profileFile(noFiles())
        .build();
  }

  private StsClient tokenService(AwsCredentialsProvider keys) throws StoreException {
    String home =
        Objects.requireNonNullElse(settings.text("assumed.role.sts.endpoint.region"), region);
    String url = settings.text("assumed.role.sts.endpoint");
    return client(
        StsClient.builder().credentialsProvider(keys),
        url != null ? url : profile.endpoint("sts"),
        "sts.%s",
        home);
  }

  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C anonymous(
      B builder, String service, String host, String home) throws StoreException {
    builder.credentialsProvider(AnonymousCredentialsProvider.create());
    return client(builder, profile.endpoint(service), host, home);
  }

  /**
   * {@code host} is the start of the usual one, with {@code %s} for the region, to choose a proxy.
   */
  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
      B builder, @Nullable String url, String host, String home) throws StoreException {
    Proxy proxy;
    if (url == null) {
      builder.fipsEnabled(profile.usesFips());
      proxy = settings.proxy(true, host.replace("%s", home) + Partition.of(home).suffix);
    } else {
      URI endpoint = Origin.parse(url, true, "the endpoint for AWS credentials");
      builder.endpointOverride(endpoint);
      proxy = settings.proxy(endpoint.getScheme().equals("https"), endpoint.getHost());
    }
    builder.httpClientBuilder(http(proxy));
    builder
        .region(Region.of(home))
        .overrideConfiguration(
            options ->
                options.retryStrategy(AwsRetryStrategy.doNotRetry()).defaultProfileFile(noFiles()));
    try {
      return builder.build();
    } catch (IllegalArgumentException | IllegalStateException e) {
      return builtWithFilesHidden(builder);
    }
  }

  /**
   * Each new client parses the user's files even if it is given others, and fails on some that the
   * AWS command reads. Only the JVM's properties can keep it from that, by naming what is no file.
   */
  private static synchronized <C> C builtWithFilesHidden(AwsClientBuilder<?, C> builder) {
    Map<String, @Nullable String> before = new HashMap<>();
    for (String property : List.of("aws.configFile", "aws.sharedCredentialsFile")) {
      before.put(property, System.setProperty(property, System.getProperty("java.home")));
    }
    try {
      return builder.build();
    } finally {
      before.forEach(
          (property, value) -> {
            if (value == null) {
              System.clearProperty(property);
            } else {
              System.setProperty(property, value);
            }
          });
    }
  }

  private static ProfileFile noFiles() {
    return ProfileFile.aggregator().build();
  }

  private UrlConnectionHttpClient.Builder http(@Nullable Proxy proxy) throws StoreException {
    ProxyConfiguration.Builder route =
        ProxyConfiguration.builder()
            .useEnvironmentVariablesValues(false)
            .useSystemPropertyValues(false);
    if (proxy != null) {
      route
          .endpoint(URI.create("http://" + proxy.host() + ":" + proxy.port()))
          .username(proxy.user())
          .password(proxy.password());
    }
    TrustManager[] trust = {
      TrustedCertificates.of(settings.settings(), profile.caBundle()).trust()
    };
    return UrlConnectionHttpClient.builder()
        .connectionTimeout(TIMEOUT)
        .socketTimeout(TIMEOUT)
        .tlsTrustManagersProvider(() -> trust)
        .proxyConfiguration(route.build());
  }

  static AwsCredentials forSdk(AccessKeys keys) {
    return keys.token() == null
        ? AwsBasicCredentials.create(keys.id(), keys.secret())
        : AwsSessionCredentials.create(keys.id(), keys.secret(), keys.token());
  }
}
