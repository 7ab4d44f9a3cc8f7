package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.Site;
import java.io.IOException;

class HdfsStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return site(Site.Type.HDFS);
  }
}
