package dev.barge.store.hadoop;

import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;

class HdfsStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return HdfsSite.create();
  }

  @Override
  protected boolean tellsPartsByIndex() {
    return false;
  }
}
