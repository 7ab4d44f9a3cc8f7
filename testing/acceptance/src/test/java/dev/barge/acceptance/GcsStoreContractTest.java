package dev.barge.acceptance;

import dev.barge.testkit.s3.GcsDialect;

class GcsStoreContractTest extends FakeCloudStoreContract {
  GcsStoreContractTest() {
    super(GcsSites.start(new GcsDialect()));
  }

  @Override
  Site newSite() {
    return GcsSites.bucket(fake(), "data");
  }
}
