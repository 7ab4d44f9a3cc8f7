package dev.barge.acceptance;

import java.io.IOException;

class ViewStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return AliasSite.view(hdfs());
  }
}
