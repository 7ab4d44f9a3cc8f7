package dev.barge.acceptance.stores.oci;

import dev.barge.acceptance.stores.FakeCloudStoreContract;
import dev.barge.acceptance.support.OciSites;
import dev.barge.acceptance.support.Site;
import dev.barge.testkit.s3.FakeS3;
import java.io.IOException;

class OciStoreContractTest extends FakeCloudStoreContract {
  OciStoreContractTest() {
    super(FakeS3.start(OciSites.dialect()));
  }

  @Override
  protected Site newSite() throws IOException {
    return OciSites.site(fake(), scratch);
  }
}
