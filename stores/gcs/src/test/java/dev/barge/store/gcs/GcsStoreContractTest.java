package dev.barge.store.gcs;

import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.site.FakeCloudStoreContract;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;

class GcsStoreContractTest extends FakeCloudStoreContract {
  GcsStoreContractTest() {
    super(GcsSites.start(new GcsDialect()));
  }

  @Override
  protected Site newSite() {
    return GcsSites.bucket(fake(), "data");
  }
}
