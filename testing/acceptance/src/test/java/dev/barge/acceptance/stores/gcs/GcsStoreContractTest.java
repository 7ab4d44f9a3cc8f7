package dev.barge.acceptance.stores.gcs;

import dev.barge.acceptance.stores.FakeCloudStoreContract;
import dev.barge.acceptance.support.GcsSites;
import dev.barge.acceptance.support.Site;
import dev.barge.testkit.s3.GcsDialect;

class GcsStoreContractTest extends FakeCloudStoreContract {
  GcsStoreContractTest() {
    super(GcsSites.start(new GcsDialect()));
  }

  @Override
  protected Site newSite() {
    return GcsSites.bucket(fake(), "data");
  }
}
