package dev.barge.acceptance;

import java.io.IOException;

class MountTableStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return AliasSite.mounted(hdfs(), AliasSite.OVERLOAD_SCHEME);
  }
}
