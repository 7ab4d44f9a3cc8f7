package dev.barge.testkit.site;

import dev.barge.testkit.MinioServer;
import dev.barge.testkit.S3Server;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.sts.StsClient;

/** A bucket in a real S3 server. */
public final class ServerSite extends BucketSite {
  public final S3Server server;

  public ServerSite(S3Server server, String bucket) {
    super(bucket, server.endpoint(), server.accessKey(), server.secretKey());
    this.server = server;
    server.client().createBucket(request -> request.bucket(bucket));
  }

  private ServerSite(ServerSite site, Map<String, String> settings) {
    super(site.bucket, "s3://" + site.bucket, settings);
    this.server = site.server;
  }

  /**
   * The same bucket, with settings whose keys have a policy of just these actions on its objects.
   */
  public ServerSite allowedOnly(String... actions) {
    String policy =
        """
    {"Version": "2012-10-17",
     "Statement": [{"Effect": "Allow", "Action": ["%s"], "Resource": ["arn:aws:s3:::%s/*"]}]}
    """
            .formatted(String.join("\", \"", actions), bucket);
    try (StsClient sts =
        StsClient.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .endpointOverride(server.endpoint())
            .region(Region.of(MinioServer.REGION))
            .defaultsMode(DefaultsMode.STANDARD)
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(server.accessKey(), server.secretKey())))
            .build()) {
      var keys =
          sts.assumeRole(
                  request ->
                      request
                          .roleArn("arn:minio:iam:::role/unused")
                          .roleSessionName("narrow")
                          .policy(policy))
              .credentials();
      Map<String, String> settings =
          new HashMap<>(
              s3aSettings(bucket, server.endpoint(), keys.accessKeyId(), keys.secretAccessKey()));
      settings.put("fs.s3a.bucket." + bucket + ".session.token", keys.sessionToken());
      return new ServerSite(this, settings);
    }
  }

  @Override
  public void put(String name, byte[] bytes) {
    server
        .client()
        .putObject(request -> request.bucket(bucket).key(name), RequestBody.fromBytes(bytes));
  }

  @Override
  public byte[] bytes(String name) {
    return server
        .client()
        .getObjectAsBytes(request -> request.bucket(bucket).key(name))
        .asByteArrayUnsafe();
  }

  @Override
  public List<String> names() {
    return server
        .client()
        .listObjectsV2Paginator(request -> request.bucket(bucket).encodingType(EncodingType.URL))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  @Override
  public List<String> openUploads() {
    return server
        .client()
        .listMultipartUploads(request -> request.bucket(bucket))
        .uploads()
        .stream()
        .map(MultipartUpload::key)
        .toList();
  }
}
