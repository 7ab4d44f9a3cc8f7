package dev.barge.store.local;

import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;

class LocalStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return new LocalSite(scratch.resolve("site"));
  }

  @Override
  protected boolean storesChecksums() {
    return false;
  }

  @Override
  protected boolean sharesUploads() {
    return true;
  }
}
