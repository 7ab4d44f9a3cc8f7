package dev.barge.acceptance;

import dev.barge.testkit.HdfsRouter.Release;
import java.io.IOException;

class OldRouterStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return Federation.site(Release.V3_3, "single");
  }
}
