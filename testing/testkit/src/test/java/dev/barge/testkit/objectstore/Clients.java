package dev.barge.testkit.objectstore;

import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.ProxyConfiguration;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** SDK clients that reach one loopback endpoint, read no settings from outside and never retry. */
public final class Clients {
  private Clients() {}

  /** With the SDK's defaults: signed chunks, a CRC32 trailer and checked downloads. */
  public static S3ClientBuilder standard(URI endpoint) {
    ProfileFile noProfiles = ProfileFile.aggregator().build();
    return S3Client.builder()
        .endpointOverride(endpoint)
        .forcePathStyle(true)
        .region(Region.of(FakeS3.REGION))
        .credentialsProvider(provider(FakeS3.KEY))
        .httpClientBuilder(http())
        .overrideConfiguration(
            c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()).defaultProfileFile(noProfiles));
  }

  /** With no framing, and no checksum but those that a test asks for. */
  public static S3ClientBuilder plain(URI endpoint) {
    return standard(endpoint)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(c -> c.chunkedEncodingEnabled(false));
  }

  public static UrlConnectionHttpClient.Builder http() {
    return UrlConnectionHttpClient.builder()
        .proxyConfiguration(
            ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariablesValues(false)
                .build());
  }

  static StaticCredentialsProvider provider(AccessKey key) {
    return StaticCredentialsProvider.create(
        key.sessionToken().isEmpty()
            ? AwsBasicCredentials.create(key.id(), key.secret())
            : AwsSessionCredentials.create(key.id(), key.secret(), key.sessionToken()));
  }
}
