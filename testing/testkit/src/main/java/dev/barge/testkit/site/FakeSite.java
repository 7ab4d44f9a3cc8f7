package dev.barge.testkit.site;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OpenUpload;
import java.util.List;
import java.util.Map;

/** A bucket in the in-process S3 server. */
public final class FakeSite extends BucketSite {
  private final FakeS3 server;

  public FakeSite(FakeS3 server, String bucket) {
    this(
        server,
        bucket,
        "s3://" + bucket,
        s3aSettings(bucket, server.endpoint(), FakeS3.KEY.id(), FakeS3.KEY.secret()));
  }

  /** For a fake with another service's dialect. */
  public FakeSite(FakeS3 server, String bucket, String root, Map<String, String> settings) {
    super(bucket, root, settings);
    this.server = server;
    server.createBucket(bucket);
  }

  @Override
  public void put(String name, byte[] bytes) {
    server.put(bucket, name, bytes);
  }

  @Override
  public byte[] bytes(String name) {
    return server.bytes(bucket, name);
  }

  @Override
  public List<String> names() {
    return server.keys(bucket);
  }

  @Override
  public List<String> openUploads() {
    return server.openUploads(bucket).stream().map(OpenUpload::key).toList();
  }
}
