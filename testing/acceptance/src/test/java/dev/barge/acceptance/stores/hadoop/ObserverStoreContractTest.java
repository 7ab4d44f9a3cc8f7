package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.ObserverCluster;
import dev.barge.acceptance.support.Site;
import java.io.IOException;

class ObserverStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return ObserverCluster.by("hdfs", ObserverCluster.direct());
  }

  @Override
  protected boolean tellsPartsByIndex() {
    return false;
  }
}
