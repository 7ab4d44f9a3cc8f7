package dev.barge.acceptance;

class LocalStoreContractTest extends StoreContract {
  LocalStoreContractTest() {
    super(Site.Type.LOCAL);
  }
}
