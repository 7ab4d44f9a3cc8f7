package dev.barge.acceptance.stores.gcs;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.GcsAccounts;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;

/** Gives a test a fake of Google Cloud Storage with the empty bucket "data". */
public abstract class GcsFixture extends SiteFixture {
  /** Three parts, and two steps of a rewrite. */
  static final byte[] LARGE = Site.noise((17 << 20) + 5);

  final GcsDialect dialect = new GcsDialect();
  final GcsAccounts accounts = dialect.accounts();
  final FakeS3 cloud = GcsSites.start(dialect);
  final FakeSite data = GcsSites.bucket(cloud, "data");

  public static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  @AfterEach
  final void stopCloud() {
    cloud.close();
  }
}
