package dev.barge.store.s3;

import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.FakeCloudStoreContract;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.store.Site;

class CosStoreContractTest extends FakeCloudStoreContract {
  CosStoreContractTest() {
    super(FakeS3.start(new CosDialect()));
  }

  @Override
  protected Site newSite() {
    return OssCosSites.cos(fake(), "data");
  }
}
