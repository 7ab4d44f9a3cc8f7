package dev.barge.acceptance;

import java.io.IOException;

class LocalStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return site(Site.Type.LOCAL);
  }

  @Override
  boolean storesChecksums() {
    return false;
  }
}
