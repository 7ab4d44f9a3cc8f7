package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.Federation;
import dev.barge.acceptance.support.Site;
import dev.barge.testkit.HdfsRouter.Release;
import java.io.IOException;

class RouterStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return Federation.site(Release.V3_4, "random");
  }
}
