package dev.barge.acceptance;

import java.util.List;

/** On Azurite, with nothing in between. */
class AzureStoreContractTest extends StoreContract {
  @Override
  Site newSite() {
    return AzureSite.create();
  }

  @Override
  List<String> refusedNames() {
    return List.of("a\\b");
  }
}
