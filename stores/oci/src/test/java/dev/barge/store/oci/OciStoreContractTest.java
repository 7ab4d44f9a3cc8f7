package dev.barge.store.oci;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.FakeCloudStoreContract;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.store.Site;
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
