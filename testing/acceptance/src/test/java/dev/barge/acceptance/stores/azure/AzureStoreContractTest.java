package dev.barge.acceptance.stores.azure;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.AzureSite;
import dev.barge.acceptance.support.Site;
import java.util.List;

/** On Azurite, with nothing in between. */
class AzureStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() {
    return AzureSite.create();
  }

  @Override
  protected List<String> refusedNames() {
    return List.of("a\\b");
  }
}
