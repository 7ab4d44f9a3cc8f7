package dev.barge.acceptance;

import java.io.IOException;

class OssHdfsStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return new Shelf(scratch).ossHdfs();
  }

  @Override
  boolean hasFileIds() {
    return false;
  }
}
