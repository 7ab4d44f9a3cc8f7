package dev.barge.acceptance;

import dev.barge.testkit.s3.FakeS3;
import java.io.IOException;

class OciStoreContractTest extends FakeCloudStoreContract {
  OciStoreContractTest() {
    super(FakeS3.start(OciSites.dialect()));
  }

  @Override
  Site newSite() throws IOException {
    return OciSites.site(fake(), scratch);
  }
}
