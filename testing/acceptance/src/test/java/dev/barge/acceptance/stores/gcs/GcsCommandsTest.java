package dev.barge.acceptance.stores.gcs;

import dev.barge.acceptance.stores.CloudContract;
import dev.barge.testkit.objectstore.GcsAccounts;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class GcsCommandsTest extends CloudContract {
  GcsCommandsTest() {
    super(GcsSites.start(new GcsDialect()));
  }

  @Override
  protected boolean deletesByVersion() {
    return true;
  }

  @Override
  protected Site newSite() {
    return GcsSites.bucket(cloud, "data");
  }

  @Override
  protected List<String> secrets() {
    return List.of(GcsAccounts.TOKEN_PREFIX, GcsSites.KEY.pem().lines().toList().get(3));
  }
}
