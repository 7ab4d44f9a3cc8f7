package dev.barge.testkit.site;

import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URI;
import java.util.Map;

/** A whole bucket. Its settings name it, so that one command can reach several servers. */
public abstract class BucketSite extends Site {
  public final String bucket;
  private final String root;
  private final Map<String, String> settings;

  protected BucketSite(String bucket, URI endpoint, String accessKey, String secretKey) {
    this(bucket, "s3://" + bucket, s3aSettings(bucket, endpoint, accessKey, secretKey));
  }

  /** The root is the bucket's URI, with no trailing slash. */
  protected BucketSite(String bucket, String root, Map<String, String> settings) {
    this.bucket = bucket;
    this.root = root;
    this.settings = settings;
  }

  static Map<String, String> s3aSettings(
      String bucket, URI endpoint, String accessKey, String secretKey) {
    String prefix = "fs.s3a.bucket." + bucket + ".";
    return Map.of(
        prefix + "endpoint",
        endpoint.toString(),
        prefix + "endpoint.region",
        "us-east-1",
        prefix + "access.key",
        accessKey,
        prefix + "secret.key",
        secretKey);
  }

  @Override
  public String uri(String name) {
    return root + "/" + name;
  }

  @Override
  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public void makeDirectory(String name) throws IOException {
    put(name, new byte[0]);
  }
}
