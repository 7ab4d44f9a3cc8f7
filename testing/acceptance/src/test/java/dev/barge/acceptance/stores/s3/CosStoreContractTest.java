package dev.barge.acceptance.stores.s3;

import dev.barge.acceptance.stores.FakeCloudStoreContract;
import dev.barge.acceptance.support.OssCosSites;
import dev.barge.acceptance.support.Site;
import dev.barge.testkit.s3.CosDialect;
import dev.barge.testkit.s3.FakeS3;

class CosStoreContractTest extends FakeCloudStoreContract {
  CosStoreContractTest() {
    super(FakeS3.start(new CosDialect()));
  }

  @Override
  protected Site newSite() {
    return OssCosSites.cos(fake(), "data");
  }
}
