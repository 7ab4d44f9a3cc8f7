package dev.barge.acceptance;

import dev.barge.testkit.HdfsRouter.Release;
import java.io.IOException;

class RouterStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return Federation.site(Release.V3_4, "random");
  }
}
