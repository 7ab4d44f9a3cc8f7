package dev.barge.acceptance;

import dev.barge.testkit.s3.CosDialect;
import dev.barge.testkit.s3.FakeS3;

class CosStoreContractTest extends FakeCloudStoreContract {
  CosStoreContractTest() {
    super(FakeS3.start(new CosDialect()));
  }

  @Override
  Site newSite() {
    return OssCosSites.cos(fake(), "data");
  }
}
