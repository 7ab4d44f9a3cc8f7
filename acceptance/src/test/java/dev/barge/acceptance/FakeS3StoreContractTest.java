package dev.barge.acceptance;

class FakeS3StoreContractTest extends StoreContract {
  FakeS3StoreContractTest() {
    super(Site.Type.FAKE);
  }
}
