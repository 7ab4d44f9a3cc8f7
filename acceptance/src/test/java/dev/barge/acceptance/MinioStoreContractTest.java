package dev.barge.acceptance;

class MinioStoreContractTest extends StoreContract {
  MinioStoreContractTest() {
    super(Site.Type.MINIO);
  }
}
