package dev.barge.acceptance;

import java.io.IOException;

class WebHdfsStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return AliasSite.web(hdfs());
  }

  @Override
  boolean storesChecksums() {
    return false;
  }
}
