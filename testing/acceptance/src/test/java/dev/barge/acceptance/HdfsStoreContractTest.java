package dev.barge.acceptance;

import java.io.IOException;

class HdfsStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return site(Site.Type.HDFS);
  }
}
