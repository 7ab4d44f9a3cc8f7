package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.AliasSite;
import dev.barge.acceptance.support.Site;
import java.io.IOException;

class ViewStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return AliasSite.view(hdfs());
  }
}
