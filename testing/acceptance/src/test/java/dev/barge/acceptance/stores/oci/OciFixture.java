package dev.barge.acceptance.stores.oci;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OciDialect;
import dev.barge.testkit.objectstore.OciInstanceMock;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.OciSites;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A fake OCI with one bucket, and a mock instance that every command is pointed at. */
abstract class OciFixture extends SiteFixture {
  final OciDialect dialect = OciSites.dialect();
  final FakeS3 cloud = FakeS3.start(dialect);
  final OciInstanceMock instance = new OciInstanceMock(dialect.identities());
  final Map<String, String> environment = new HashMap<>(instance.environment());
  FakeSite site;

  /** Whether commands get the API key's settings, or only the server's address. */
  boolean givesKey() {
    return true;
  }

  @BeforeEach
  final void makeSite() throws IOException {
    site =
        adopt(
            givesKey()
                ? OciSites.site(cloud, scratch)
                : OciSites.site(
                    cloud,
                    OciDialect.NAMESPACE,
                    Map.of("fs.oci.client.hostname", cloud.endpoint().toString())));
  }

  @Override
  protected Barge barge() {
    return super.barge().with(environment);
  }

  @AfterEach
  final void stopCloud() {
    instance.close();
    cloud.close();
  }
}
