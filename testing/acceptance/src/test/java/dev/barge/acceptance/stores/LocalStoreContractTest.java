package dev.barge.acceptance.stores;

import dev.barge.acceptance.support.Site;
import java.io.IOException;

class LocalStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return site(Site.Type.LOCAL);
  }

  @Override
  protected boolean storesChecksums() {
    return false;
  }
}
