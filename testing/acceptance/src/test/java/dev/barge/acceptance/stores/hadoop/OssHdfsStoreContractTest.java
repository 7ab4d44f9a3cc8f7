package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.Site;
import dev.barge.acceptance.support.ThirdPartyFileSystem;
import java.io.IOException;

class OssHdfsStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return new ThirdPartyFileSystem(scratch).ossHdfs();
  }

  @Override
  protected boolean hasFileIds() {
    return false;
  }
}
