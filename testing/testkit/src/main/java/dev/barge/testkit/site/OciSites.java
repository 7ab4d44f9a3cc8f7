package dev.barge.testkit.site;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OciDialect;
import dev.barge.testkit.objectstore.OciUser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Sites in a fake of Oracle Cloud Object Storage. */
public final class OciSites {
  public static final OciUser USER = OciUser.named("first");

  private OciSites() {}

  /** One that knows {@link #USER}. */
  public static OciDialect dialect() {
    OciDialect dialect = new OciDialect();
    dialect.identities().add(USER, OciDialect.NAMESPACE);
    return dialect;
  }

  /** The bucket "data" of the usual namespace, with general settings. */
  public static FakeSite site(FakeS3 cloud, Path scratch) throws IOException {
    return site(cloud, OciDialect.NAMESPACE, USER.settings(cloud.endpoint(), scratch));
  }

  public static FakeSite site(FakeS3 cloud, String namespace, Map<String, String> settings) {
    return new FakeSite(
        cloud, OciDialect.bucketOf(namespace, "data"), "oci://data@" + namespace, settings);
  }
}
