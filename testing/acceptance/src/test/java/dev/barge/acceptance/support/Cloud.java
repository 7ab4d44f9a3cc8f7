package dev.barge.acceptance.support;

import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.site.OssCosSites;
import java.io.IOException;
import java.nio.file.Path;

/** The services that the fake has a dialect for. */
public enum Cloud {
  S3,
  OSS,
  COS,
  GCS,
  OCI;

  public FakeS3 start() {
    return switch (this) {
      case S3 -> FakeS3.start();
      case OSS -> FakeS3.start(new OssDialect());
      case COS -> FakeS3.start(new CosDialect());
      case GCS -> GcsSites.start(new GcsDialect());
      case OCI -> FakeS3.start(OciSites.dialect());
    };
  }

  public FakeSite site(FakeS3 server, Path scratch) throws IOException {
    return switch (this) {
      case S3 -> new FakeSite(server, "data");
      case OSS -> OssCosSites.oss(server, "data");
      case COS -> OssCosSites.cos(server, "data");
      case GCS -> GcsSites.bucket(server, "data");
      case OCI -> OciSites.site(server, scratch);
    };
  }
}
