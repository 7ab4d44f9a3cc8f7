package dev.barge.acceptance;

import java.io.IOException;

class ObserverStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return Observed.by("hdfs", Observed.direct());
  }

  @Override
  boolean tellsPartsByIndex() {
    return false;
  }
}
